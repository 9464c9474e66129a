/* SVG, drawn by librsvg at the size at which it is needed. */
#include <librsvg/rsvg.h>
#include <string.h>

#include "files/limits.h"
#include "files/vfs.h"
#include "picture/formats/decoder.h"
#include "picture/formats/drawing.h"
#include "picture/svg/links.h"
#include "picture/svg/review.h"

/* The XML has already been parsed without error, so a file that librsvg refuses is not reported as
 * damaged. */
static bool refuse(const GError *failure, struct error *err) {
    const char *why = failure ? failure->message : "no reason given";
    if (strstr(why, "NoMemory") || strstr(why, "out of memory"))
        return limits_no_memory(err);
    return error_set(err, "librsvg cannot draw it (%.*s); export it as PNG",
                     (int)MIN_OF(strcspn(why, "\n"), 200), why);
}

static RsvgHandle *load(const xmlNode *root, const char *path, struct error *err) {
    g_autoptr(GBytes) text = g_string_free_to_bytes(svg_write(root));
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(text);
    g_autoptr(GFile) base = path && !vfs_is_packed(path) ? g_file_new_for_path(path) : NULL;
    g_autoptr(GError) failure = NULL;
    RsvgHandle *handle =
        rsvg_handle_new_from_stream_sync(stream, base, RSVG_HANDLE_FLAG_UNLIMITED, NULL, &failure);
    if (handle)
        rsvg_handle_set_dpi(handle, 96);
    else
        refuse(failure, err);
    return handle;
}

static bool find_size(RsvgHandle *handle, double *width, double *height) {
    if (rsvg_handle_get_intrinsic_size_in_pixels(handle, width, height) && *width * *height > 0)
        return true;
    RsvgRectangle box = {0};
    gboolean has_box = FALSE;
    rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_box, &box);
    has_box = has_box && box.width > 0 && box.height > 0;
    *width = has_box ? box.width : 1;
    *height = has_box ? box.height : 1;
    return has_box;
}

/* Gives an SVG that has no size the bounding box of what it draws. */
static void frame_ink(RsvgHandle *handle, xmlNode *root) {
    RsvgRectangle ink = {0};
    rsvg_handle_get_geometry_for_layer(handle, NULL, &(RsvgRectangle){0, 0, 1000, 1000}, &ink, NULL,
                                       NULL);
    g_autofree char *box = g_strdup_printf("%f %f %f %f", ink.x, ink.y, ink.width, ink.height);
    svg_set(root, "viewBox", box);
    svg_set(root, "width", "100%");
    svg_set(root, "height", "100%");
}

static RsvgHandle *load_with_size(xmlNode *root, const char *path, struct error *err) {
    RsvgHandle *handle = load(root, path, err);
    if (!handle || find_size(handle, &(double){0}, &(double){0}))
        return handle;
    frame_ink(handle, root);
    g_object_unref(handle);
    return load(root, path, err);
}

static bool draw(RsvgHandle *handle, const struct decode_request *request, struct decoded *out,
                 struct error *err) {
    double width, height;
    find_size(handle, &width, &height);
    struct size size = decode_drawing_size(request, width, height);
    cairo_t *cairo = decode_start_drawing(out, size, err);
    if (!cairo)
        return false;
    out->is_drawing = true;
    g_autoptr(GError) failure = NULL;
    bool ok = rsvg_handle_render_document(
        handle, cairo, &(RsvgRectangle){0, 0, size.width_px, size.height_px}, &failure);
    decode_finish_drawing(out, cairo);
    return ok || refuse(failure, err);
}

/* The size is in the root element. An SVG that cannot be read, or that has no size there, is
 * reported with no size. */
static bool report_size(const struct decode_request *request) {
    struct error ignored;
    struct size size = {0};
    xmlParserCtxt *parser = svg_parse_root(request->bytes, request->size);
    if (parser) {
        RsvgHandle *handle = load(xmlDocGetRootElement(parser->myDoc), NULL, &ignored);
        double width, height;
        if (handle && find_size(handle, &width, &height))
            size = decode_drawing_size(request, width, height);
        g_clear_object(&handle);
        xml_end(parser);
    }
    return decode_report_drawing(request, size, true);
}

bool decode_svg(const struct decode_request *request, struct decoded *out, struct error *err) {
    if (request->info)
        return report_size(request);
    xmlParserCtxt *parser = svg_parse(request->bytes, request->size, err);
    if (!parser)
        return false;
    xmlNode *root = xmlDocGetRootElement(parser->myDoc);
    if (request->result)
        svg_review(root, request->path, request->result);
    RsvgHandle *handle = !request->result || svg_take_links(root, request, err)
                             ? load_with_size(root, request->path, err)
                             : NULL;
    xml_end(parser);
    bool ok = handle && draw(handle, request, out, err);
    g_clear_object(&handle);
    return ok;
}
