#include "picture/svg/links.h"

#include <math.h>
#include <string.h>

#include "files/limits.h"
#include "files/vfs.h"
#include "picture/texture.h"

#define DEPTH_MAX 2 /* of SVGs in SVGs */
#define LINKS_MAX 5000
#define ALL_MAX_MEGAPIXELS (2 * PICTURE_MAX_MEGAPIXELS)
#define SPARE_DETAIL 1.5           /* extra resolution, as the SVG may crop a picture */
#define COPIES_OF_A_PIXEL_BYTES 28 /* as base64 in two XML trees, and twice as pixels */

struct taker {
    const struct decode_request *request;
    double pixels_read, pixels_kept;
};

static GBytes *read_data(const char *link) {
    const char *comma = strchr(link, ',');
    if (!comma)
        return g_bytes_new(NULL, 0);
    g_autofree char *plain = strchr(comma, '%') ? g_uri_unescape_string(comma + 1, NULL) : NULL;
    const char *text = plain ? plain : comma + 1;
    gsize size = strlen(text);
    if (!g_strstr_len(link, comma - link, "base64"))
        return g_bytes_new(text, size);
    uint8_t *bytes = g_base64_decode(text, &size);
    return g_bytes_new_take(bytes, size);
}

/* As in librsvg, a link may lead only into the SVG's own folder or its subfolders, and never to the
 * network. */
static char *find_file(const struct decode_request *request, const char *link, struct error *err) {
    g_autofree char *folder = request->path ? g_path_get_dirname(request->path) : NULL;
    g_autofree char *escaped = g_strndup(link, strcspn(link, "#"));
    g_autofree char *name = g_uri_unescape_string(escaped, NULL);
    g_autofree char *named = g_filename_from_uri(escaped, NULL, NULL);
    g_autofree char *path = !folder ? NULL
                            : named || escaped[0] == '/'
                                ? g_strdup(named ? named : escaped)
                                : g_build_filename(folder, name ? name : escaped, NULL);
    bool is_within = path && vfs_is_within(path, folder);
    if (path && (is_within || vfs_kind_of(path) == VFS_NOTHING))
        result_depend_on(request->result, path);
    if (!is_within)
        error_set(err, "it is not in the same folder; embed it");
    return is_within ? g_steal_pointer(&path) : NULL;
}

/* An image element with no size takes one user unit for each pixel. Write that size out, as the
 * picture may be scaled down. */
static void keep_size(xmlNode *node, struct picture_info info) {
    const char *width = svg_get(node, "width"), *height = svg_get(node, "height");
    char text[2][16];
    text_format(text[0], sizeof text[0], "%d", info.width_px);
    text_format(text[1], sizeof text[1], "%d", info.height_px);
    if (svg_is(node, "image") && !width && !height && info.width_px) {
        svg_set(node, "width", text[0]);
        svg_set(node, "height", text[1]);
    }
}

static bool put_back(struct taker *taker, xmlNode *node, struct decoded *decoded,
                     struct error *err) {
    struct size size = decoded_size(decoded);
    int side_px = taker->request->on_shorter_side ? MIN_OF(size.width_px, size.height_px)
                                                  : MAX_OF(size.width_px, size.height_px);
    double scale = fmin(SPARE_DETAIL * taker->request->enough_px / side_px, 1);
    size = (struct size){(int)ceil(size.width_px * scale), (int)ceil(size.height_px * scale)};
    taker->pixels_kept += (double)size.width_px * size.height_px;
    g_autofree char *png = NULL;
    gsize png_size;
    if (!limits_allow_memory((int64_t)taker->pixels_kept * COPIES_OF_A_PIXEL_BYTES, err) ||
        !texture_convert_upright(decoded, size, err))
        return false;
    if (!gdk_pixbuf_save_to_buffer(decoded->pixels, &png, &png_size, "png", NULL, "compression",
                                   "0", NULL))
        return limits_no_memory(err);
    g_autofree char *text = g_base64_encode((const uint8_t *)png, png_size);
    g_clear_pointer(&png, g_free);
    g_autofree char *link = g_strconcat("data:image/png;base64,", text, NULL);
    g_clear_pointer(&text, g_free);
    svg_set(node, "href", link);
    return true;
}

static bool take_picture(struct taker *taker, xmlNode *node, GBytes *file, struct error *err) {
    const struct decode_request *outer = taker->request;
    if (g_bytes_get_size(file) == 0)
        return error_set(err, "it is empty; embed it again");
    if (outer->depth >= DEPTH_MAX || taker->pixels_read > ALL_MAX_MEGAPIXELS * 1e6)
        return error_set(
            err, "the SVG's pictures are over the limit of size or nesting; export the SVG as PNG");
    struct decode_request inner = *outer;
    inner.bytes = g_bytes_get_data(file, &inner.size);
    inner.depth++;
    inner.space = (struct size){0};
    struct picture_info info = {0};
    struct decoded decoded = {0};
    inner.info = &info;
    bool ok = outer->decode_inner(&inner, &decoded, err);
    inner.info = NULL;
    if (info.is_drawing && info.is_logo) /* an SVG has a shape, but no size in pixels */
        info.width_px = info.height_px = 0;
    if (ok && !decoded.pixels) {
        decoded_clear(&decoded);
        ok = outer->decode_inner(&inner, &decoded, err);
    }
    if (ok) {
        struct size size = decoded_size(&decoded);
        taker->pixels_read +=
            fmax((double)info.width_px * info.height_px, (double)size.width_px * size.height_px);
        keep_size(node, info);
        ok = put_back(taker, node, &decoded, err);
    }
    decoded_clear(&decoded);
    return ok;
}

static bool take_link(struct taker *taker, xmlNode *node, const char *link, struct error *err) {
    const struct decode_request *request = taker->request;
    bool is_picture = svg_is(node, "image") || svg_is(node, "feImage");
    bool is_data = g_str_has_prefix(link, "data:");
    g_autofree char *path = is_data ? NULL : find_file(request, link, err);
    if (!is_data && !path)
        return false;
    if (!is_picture) /* librsvg reads these itself */
        return is_data || !vfs_is_packed(path) || error_set(err, "it is in a zip; embed it");
    g_autoptr(GBytes) file =
        is_data ? read_data(link)
                : result_read_source(request->result, path, PICTURE_MAX_BYTES, err);
    return file && take_picture(taker, node, file, err);
}

bool svg_take_links(xmlNode *root, const struct decode_request *request, struct error *err) {
    struct taker taker = {.request = request};
    int count = 0;
    for (xmlNode *node = root; node; node = svg_next(root, node, svg_is(node, "foreignObject"))) {
        bool links = svg_is(node, "image") || svg_is(node, "feImage") || svg_is(node, "use") ||
                     svg_is(node, "include");
        const char *link = links ? svg_get(node, "href") : NULL;
        if (!link || !*(link += strspn(link, " \t\r\n")) || *link == '#')
            continue;
        if (++count > LINKS_MAX)
            return error_set(err, "it is over the limit of %d pictures and links; export it as PNG",
                             LINKS_MAX);
        char name[256];
        if (g_str_has_prefix(link, "data:"))
            text_format(name, sizeof name, "an embedded picture (%.*s)",
                        (int)MIN_OF(strcspn(link + 5, ";,"), 40), link + 5);
        else
            text_format(name, sizeof name, "\"%.200s\"", link);
        if (take_link(&taker, node, link, err))
            continue;
        if (error_is_temporary(err))
            return false;
        result_note(request->result, request->path, "%s is left out: %s", name, err->text);
        xmlNodeSetName(node, (const xmlChar *)"desc");
    }
    return true;
}
