/* SVG, drawn at the size that it is needed. librsvg loads linked files only from the SVG's own
 * folder and below, and never from the network. */
#include <librsvg/rsvg.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "import/formats/decoder.h"

#define LONGER_SIDE_MAX_PX 8192

/* librsvg leaves out in silence what it may not or cannot load. */
static void check_links(const struct decode_request *request) {
    g_autoptr(GRegex) pattern = g_regex_new(
        "<(?:image|use|feImage|xi:include)\\b[^>]*?href\\s*=\\s*[\"'](?!#|data:)([^\"'#]+)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, (const char *)request->bytes, (gssize)request->size, 0, 0, &match,
                       NULL);
    g_autofree char *folder = g_path_get_dirname(request->path);
    for (int count = 0; g_match_info_matches(match) && count < 100; count++) {
        g_autofree char *link = g_match_info_fetch(match, 1);
        g_autofree char *name = g_uri_unescape_string(link, NULL);
        g_autofree char *path = g_build_filename(folder, name ? name : link, NULL);
        bool is_within = file_is_within(path, folder);
        if (is_within || !g_file_test(path, G_FILE_TEST_EXISTS))
            result_depend_on(request->result, path);
        if (!is_within)
            result_note(request->result,
                        "%s: \"%.200s\" is left out, as it is not in the same folder; embed it",
                        request->path, link);
        g_match_info_next(match, NULL);
    }
}

static RsvgRectangle choose_size(RsvgHandle *handle, const struct decode_request *request) {
    RsvgRectangle box = {0, 0, 1, 1};
    gboolean has_box = FALSE;
    double width, height;
    if (!rsvg_handle_get_intrinsic_size_in_pixels(handle, &width, &height) ||
        !(width * height > 0)) {
        rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_box, &box);
        width = has_box && box.width > 0 ? box.width : 1;
        height = has_box && box.height > 0 ? box.height : 1;
    }
    double scale = request->enough_px / (request->on_shorter_side ? fmin : fmax)(width, height);
    scale = fmin(scale, LONGER_SIDE_MAX_PX / fmax(width, height));
    return (RsvgRectangle){0, 0, fmax(round(width * scale), 1), fmax(round(height * scale), 1)};
}

static bool draw(RsvgHandle *handle, RsvgRectangle size, struct decoded *out, struct error *err) {
    int width = (int)size.width, height = (int)size.height;
    if (!decode_allocate(out, true, width, height, err))
        return false;
    out->is_drawing = true;
    gdk_pixbuf_fill(out->pixels, 0);
    uint8_t *pixels = gdk_pixbuf_get_pixels(out->pixels);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    cairo_t *cairo = cairo_create(surface);
    g_autoptr(GError) failure = NULL;
    bool ok = rsvg_handle_render_document(handle, cairo, &size, &failure);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    decode_from_cairo(pixels, (size_t)width * (size_t)height);
    decode_unpremultiply(out->pixels);
    return ok || decode_damaged(failure ? failure->message : "it cannot be drawn", err);
}

bool decode_svg(const struct decode_request *request, struct decoded *out, struct error *err) {
    g_autoptr(GInputStream) stream =
        g_memory_input_stream_new_from_data(request->bytes, (gssize)request->size, NULL);
    g_autoptr(GFile) base = request->path ? g_file_new_for_path(request->path) : NULL;
    g_autoptr(GError) failure = NULL;
    RsvgHandle *handle = rsvg_handle_new_from_stream_sync(stream, base, 0, NULL, &failure);
    if (!handle)
        return decode_damaged(g_strstrip(failure->message), err);
    if (request->path)
        check_links(request);
    rsvg_handle_set_dpi(handle, 96);
    bool ok = draw(handle, choose_size(handle, request), out, err);
    g_object_unref(handle);
    return ok;
}
