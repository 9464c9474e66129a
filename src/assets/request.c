#include "assets/request.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "flat/picture.h"

static const struct {
    const char *command;
    enum flat_kind result;
} kinds[] = {
    [IMPORT_FACE] = {"face", FLAT_PICTURE},
    [IMPORT_TEXT] = {"text", FLAT_PICTURE},
    [IMPORT_CATALOG] = {"catalog", FLAT_CATALOG},
    [IMPORT_MODEL] = {"model", FLAT_MODEL},
};

static struct import_request make(enum import_kind kind, const char *subject) {
    struct import_request request = {.kind = kind};
    text_format(request.subject, sizeof request.subject, "%s", subject);
    return request;
}

static void set(struct import_request *request, int index, const char *name, int value) {
    text_format(request->options[index], sizeof request->options[index], "--%s=%d", name, value);
}

struct import_request import_request_face(const char *path, enum fit fit, int detail_px) {
    struct import_request request = make(IMPORT_FACE, path);
    set(&request, 0, "fit", (int)fit);
    /* Only two sizes, so that most changes of screen find it in the cache. */
    set(&request, 1, "side",
        detail_px > FACE_SIDE_MAX_PX / 2 ? FACE_SIDE_MAX_PX : FACE_SIDE_MAX_PX / 2);
    return request;
}

struct import_request import_request_text(const char *text, bool is_notice, int width_px,
                                          int height_px) {
    struct import_request request = make(IMPORT_TEXT, text);
    set(&request, 0, "notice", is_notice);
    set(&request, 1, "width", width_px);
    set(&request, 2, "height", height_px);
    return request;
}

struct import_request import_request_catalog(const char *folder) {
    return make(IMPORT_CATALOG, folder);
}

struct import_request import_request_model(const char *path, const char *root, enum up_axis up,
                                           struct model_budget budget) {
    struct import_request request = make(IMPORT_MODEL, path);
    if (root)
        text_format(request.root, sizeof request.root, "%s", root);
    else
        path_folder(path, request.root);
    set(&request, 0, "up", (int)up);
    set(&request, 1, "triangles", budget.triangles);
    set(&request, 2, "side", budget.texture_side_px);
    set(&request, 3, "texture-mb", budget.texture_mb);
    return request;
}

/* Estimates from the GPUs' classes, not measurements. object.max_triangles overrides them. */
struct model_budget model_budget_for(const char *renderer, bool is_software) {
    static const char *const small[] = {"VC4",    "VideoCore IV", "Mali4",
                                        "Mali-4", "Vivante",      "PowerVR SGX"};
    for (int i = 0; i < COUNT_OF(small); i++)
        if (strstr(renderer, small[i]))
            return (struct model_budget){30000, 1024, 24};
    return (struct model_budget){is_software ? 100000 : 200000, 2048, 96};
}

const char *import_request_command(const struct import_request *request) {
    return kinds[request->kind].command;
}

enum flat_kind import_request_result(const struct import_request *request) {
    return kinds[request->kind].result;
}

uint64_t import_request_key(const struct import_request *request) {
    char folder[PATH_MAX] = "";
    if (request->subject[0] != '/' && !getcwd(folder, sizeof folder))
        folder[0] = '\0';
    uint64_t key =
        hash_text(hash_text(HASH_START, KMSPIN_VERSION), import_request_command(request));
    key = hash_text(hash_text(hash_text(key, folder), request->subject), request->root);
    return hash_bytes(key, request->options, sizeof request->options);
}
