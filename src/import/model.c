#include "import/model.h"

#include <string.h>
#include <strings.h>

#include "import/limits.h"
#include "import/model/readers.h"
#include "import/model/steps.h"

#define MODEL_MAX_BYTES (1024 * MEGABYTE)

static bool has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, extension) == 0;
}

static bool read_model(struct draft *draft, GBytes *file, struct error *err) {
    const char *path = draft->files.model_path;
    if (has_extension(path, ".glb") || has_extension(path, ".gltf"))
        return read_gltf(draft, file, err);
    if (has_extension(path, ".obj"))
        return read_with_assimp(draft, file, FORMAT_OBJ, err);
    if (has_extension(path, ".stl"))
        return read_with_assimp(draft, file, FORMAT_STL, err);
    if (has_extension(path, ".ply"))
        return read_with_assimp(draft, file, FORMAT_PLY, err);
    return error_set(err, "this is not a model that kmspin reads; export it as GLB");
}

/* Writes nothing if the draft's animation turns out too heavy. */
static bool make_model(struct draft *draft, struct error *err) {
    const struct import_request *request = draft->request;
    GBytes *file = result_read_source(draft->files.result, request->subject, MODEL_MAX_BYTES, err);
    if (!file)
        return false;
    bool ok = read_model(draft, file, err);
    /* The file's pages are the largest thing in memory that the next steps do not need. */
    g_bytes_unref(file);
    if (!ok || draft->animation.too_heavy[0])
        return ok;

    enum up_axis up = request->options.up != UP_AUTO            ? (enum up_axis)request->options.up
                      : has_extension(request->subject, ".stl") ? UP_Z
                                                                : UP_Y;
    uint32_t source_triangles = draft->indices->len / 3;
    if (!step_place(draft, up, err))
        return false;
    step_simplify(draft, request->options.triangles);
    step_make_normals(draft);
    step_make_tangents(draft);
    step_dress_bare(draft);
    return step_pack(draft, source_triangles, err);
}

bool import_model(struct result *result, const struct import_request *request, struct error *err) {
    struct draft draft;
    draft_start(&draft, result, request);
    size_t notes_before = result->notes->len;
    bool ok = make_model(&draft, err);
    if (ok && draft.animation.too_heavy[0]) {
        g_autofree char *why = g_strdup(draft.animation.too_heavy);
        draft_clear(&draft);
        g_string_truncate(result->notes, notes_before);
        draft_start(&draft, result, request);
        draft.is_posed = true;
        draft_remark(&draft, "not animated, but in its first pose, as %s", why);
        ok = make_model(&draft, err);
    }
    draft_clear(&draft);
    return ok;
}
