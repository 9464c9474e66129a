/* The targets in the helper. */
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/zip_end.h"
#include "catalog/catalog.h"
#include "environment/panorama.h"
#include "files/vfs.h"
#include "fuzz/targets.h"
#include "model/model.h"
#include "picture/formats/heif_boxes.h"
#include "picture/formats/pdf_trim.h"
#include "picture/formats/signatures.h"
#include "picture/svg/links.h"
#include "picture/svg/review.h"

/* An input of several files has this mark between them. Each file's first line is its name. */
#define NEXT_FILE "\n@@@@"

/* Writes those files into a zip, where no name can do harm, and returns the name of the first file.
 * Returns NULL if there is none. */
static char *write_zip(const char *path, const uint8_t *bytes, size_t size) {
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    char *first = NULL;
    for (const char *at = (const char *)bytes, *end = at + size; at < end;) {
        const char *mark = memmem(at, (size_t)(end - at), NEXT_FILE, strlen(NEXT_FILE));
        const char *file_end = mark ? mark : end;
        const char *name_end = memchr(at, '\n', (size_t)(file_end - at));
        if (name_end) {
            g_autofree char *name = g_strndup(at, (size_t)(name_end - at));
            zip_source_t *source =
                zip_source_buffer(zip, name_end + 1, (size_t)(file_end - name_end - 1), 0);
            int64_t index = zip_file_add(zip, name, source, 0);
            if (index < 0)
                zip_source_free(source);
            else
                zip_set_file_compression(zip, (uint64_t)index, ZIP_CM_STORE, 0);
            first = first ? first : g_steal_pointer(&name);
        }
        at = mark ? mark + strlen(NEXT_FILE) : end;
    }
    REQUIRE(zip_close(zip) == 0);
    return first;
}

/* The helper keeps the last zip open by its path, until it is asked for another. */
static void forget_zip(void) {
    write_file("empty.zip", "", 0);
    REQUIRE(!vfs_list("empty.zip", &(struct error){0}));
}

/* kmspin must accept whatever the helper makes. If FUZZ_RESULTS names a folder, the results are
 * also kept there, as seeds for the flat target. */
static void check_result(const struct result *result) {
    struct flat_file file;
    REQUIRE(flat_parse(result->bytes, result->size, &file, &(struct error){0}));
    REQUIRE(fuzz_flat(file.body, file.body_bytes));
    const char *folder = getenv("FUZZ_RESULTS");
    if (!folder)
        return;
    uintmax_t hash = hash_bytes(HASH_START, file.body, file.body_bytes);
    g_autofree char *whole = g_strdup_printf("%s/%jx.file", folder, hash);
    g_autofree char *body = g_strdup_printf("%s/%jx.body", folder, hash);
    write_file(whole, result->bytes, result->size);
    write_file(body, file.body, file.body_bytes);
}

static bool run_import(__typeof__(import_model) *import, struct import_request wanted) {
    g_autofree struct import_request *request = import_request_copy(&wanted);
    struct result result;
    result_start(&result, ".");
    bool ok = import(&result, request, &(struct error){0});
    if (ok) {
        result_finish(&result, import_request_result(request));
        check_result(&result);
    }
    result_free(&result);
    forget_zip();
    return ok;
}

/* The options come from the input's length, so that the fuzzer can vary them. */
static bool read_model(const char *path, size_t size) {
    struct model_options options = {.texture_side_px = 16,
                                    .texture_mb = 1,
                                    .is_for_phong = size % 2 == 1,
                                    .triangles = size % 3 ? 100'000 : 8,
                                    .deformed_vertices = size % 5 ? 100'000 : 8};
    return run_import(import_model,
                      (struct import_request){IMPORT_MODEL, path, ".", .model = options});
}

static bool list_folder(const char *path) {
    return run_import(import_catalog,
                      (struct import_request){IMPORT_CATALOG, path, ".", .catalog = {0}});
}

bool fuzz_model(const uint8_t *bytes, size_t size) {
    g_autofree char *name = write_zip("in.zip", bytes, size);
    g_autofree char *path = g_strconcat("in.zip/", name, NULL);
    return name && read_model(path, size);
}

bool fuzz_3mf(const uint8_t *bytes, size_t size) {
    g_autofree char *name = write_zip("in.3mf", bytes, size);
    return name && read_model("in.3mf", size);
}

bool fuzz_folder(const uint8_t *bytes, size_t size) {
    g_autofree char *name = write_zip("in.zip", bytes, size);
    return name && list_folder("in.zip");
}

bool fuzz_zip(const uint8_t *bytes, size_t size) {
    struct zip_directory directory;
    if (zip_find_directory(bytes, size, &directory))
        REQUIRE(directory.end >= 0 && (size_t)directory.end < size);
    write_file("in.zip", bytes, size);
    return list_folder("in.zip");
}

/* All that happens to an SVG before librsvg draws it. */
bool fuzz_svg(const uint8_t *bytes, size_t size) {
    struct error err;
    xmlParserCtxt *parser =
        size && svg_recognises(bytes, size) ? svg_parse(bytes, size, &err) : NULL;
    if (!parser)
        return false;
    write_file("in.svg", bytes, size);
    struct result result;
    result_start(&result, ".");
    struct decode_request request = {
        .enough_px = 16, .path = "in.svg", .result = &result, .decode_inner = decode_picture};
    xmlNode *root = xmlDocGetRootElement(parser->myDoc);
    svg_review(root, request.path, &result);
    svg_take_links(root, &request, &err);
    g_string_free(svg_write(root), TRUE);
    result_free(&result);
    xml_end(parser);
    return true;
}

bool fuzz_radiance(const uint8_t *bytes, size_t size) {
    static struct panorama panorama;
    return panorama_read(bytes, size, &panorama, &(struct error){0});
}

bool fuzz_heif(const uint8_t *bytes, size_t size) {
    heif_boxes_name_alpha(bytes, size);
    g_autoptr(GBytes) mended = heif_boxes_unshare(bytes, size);
    return !heif_boxes_are_cut_short(bytes, size) && mended;
}

bool fuzz_pdf(const uint8_t *bytes, size_t size) {
    g_autoptr(GBytes) trimmed = pdf_trim(bytes, size);
    REQUIRE(g_bytes_get_size(trimmed) == size);
    return size && g_bytes_get_data(trimmed, NULL) != bytes;
}
