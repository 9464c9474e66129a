/* BMP and TGA, through gdk-pixbuf's loaders. A truncated BMP would be accepted as complete, so the
 * file's length is checked first. */
#include <string.h>

#include "files/limits.h"
#include "picture/formats/decoder.h"

#define FEED_BYTES 65536

struct loading {
    const struct decode_request *request;
    bool has_stopped, is_refused;
    struct error *err;
};

static void check_size(GdkPixbufLoader *loader, int width_px, int height_px, void *context) {
    struct loading *loading = context;
    loading->is_refused = !limits_allow_picture(width_px, height_px, 5, loading->err);
    loading->has_stopped = loading->is_refused;
    if (loading->request->info && (double)width_px * height_px > LOGO_MAX_PIXELS)
        loading->has_stopped = decode_report_info(loading->request, width_px, height_px, false);
    if (loading->has_stopped)
        gdk_pixbuf_loader_set_size(loader, 0, 0); /* stops the loader before it allocates */
}

static bool load(const char *type, const struct decode_request *request, struct decoded *out,
                 struct error *err) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type(type, &failure);
    if (!loader)
        return error_set(
            err, "the %s loader of gdk-pixbuf is not installed; save it as PNG or JPEG", type);
    struct loading loading = {.request = request, .err = err};
    g_signal_connect(loader, "size-prepared", G_CALLBACK(check_size), &loading);

    bool ok = true;
    for (size_t at = 0; ok && !loading.has_stopped && at < request->size; at += FEED_BYTES)
        ok = gdk_pixbuf_loader_write(loader, request->bytes + at,
                                     MIN_OF(FEED_BYTES, request->size - at), &failure);
    ok = gdk_pixbuf_loader_close(loader, ok ? &failure : NULL) && ok;
    if (loading.has_stopped)
        return !loading.is_refused;
    if (g_error_matches(failure, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
        return decode_unsupported(type, failure->message, err);
    if (!ok || !gdk_pixbuf_loader_get_pixbuf(loader))
        return decode_damaged(failure ? failure->message : "no picture in it", err);
    out->pixels = g_object_ref(gdk_pixbuf_loader_get_pixbuf(loader));
    return true;
}

bool decode_bmp(const struct decode_request *request, struct decoded *out, struct error *err) {
    uint32_t declared;
    memcpy(&declared, request->bytes + 2, sizeof declared);
    return GUINT32_FROM_LE(declared) > request->size ? error_set(err, CUT_SHORT)
                                                     : load("bmp", request, out, err);
}

bool decode_tga(const struct decode_request *request, struct decoded *out, struct error *err) {
    int kind = request->bytes[2] & 3, depth = request->bytes[16],
        alpha_bits = request->bytes[17] & 15;
    if ((kind == 2 && depth < 24) || (kind == 1 && depth != 8))
        return decode_unsupported("TGA", "16 bits per pixel", err);
    if (!load("tga", request, out, err))
        return false;
    /* Some programs leave the fourth byte zero, and say in the header that it is not alpha. */
    if (out->pixels && alpha_bits == 0 && decoded_is_invisible(out))
        decoded_make_opaque(out);
    return true;
}
