/* GIF (its first frame), BMP and TGA, through gdk-pixbuf's loaders. Those loaders accept a
 * truncated GIF or BMP as complete, so the file's length is checked first. */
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

static size_t after_palette(const struct decode_request *request, size_t flags_at, size_t next) {
    uint8_t flags = flags_at < request->size ? request->bytes[flags_at] : 0;
    return next + (flags & 0x80 ? 6U << (flags & 7) : 0);
}

/* Returns 0 for a file that is cut short. first_end is where the first frame's data ends. Some
 * programs write an animation with no trailer. */
static int count_frames(const struct decode_request *request, size_t *first_end) {
    int count = 0;
    size_t at = after_palette(request, 10, 13);
    while (at < request->size && (request->bytes[at] == ',' || request->bytes[at] == '!')) {
        bool is_frame = request->bytes[at] == ',';
        at = is_frame ? after_palette(request, at + 9, at + 11) : at + 2;
        while (at < request->size && request->bytes[at])
            at += request->bytes[at] + 1U;
        at++;
        if (is_frame && count++ == 0)
            *first_end = at;
    }
    bool is_whole =
        at < request->size ? request->bytes[at] == ';' : at == request->size && count > 1;
    return is_whole ? count : 0;
}

bool decode_gif(const struct decode_request *request, struct decoded *out, struct error *err) {
    size_t end = 0;
    int frames = count_frames(request, &end);
    if (frames == 0)
        return error_set(err, CUT_SHORT);
    if (frames > 1)
        decode_remark_on_animation(request);
    /* Cut off the later frames, so that the loader cannot advance the animation before its pixels
     * are read. */
    g_autofree uint8_t *bytes = g_memdup2(request->bytes, end + 1);
    bytes[end] = ';';
    return load("gif",
                &(struct decode_request){.bytes = bytes, .size = end + 1, .info = request->info},
                out, err);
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
