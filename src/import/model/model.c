#include "model/model.h"

#include "base/path.h"
#include "content/file_kinds.h"
#include "files/limits.h"
#include "model/readers.h"
#include "model/steps.h"

#define MODEL_MAX_BYTES (1024 * MEGABYTE)

static const struct format {
    const char *extensions;
    model_reader *read;
    enum up_axis up;
} formats[] = {
    {".glb .gltf", read_gltf, UP_Y}, {".obj", read_obj, UP_Y}, {".ply", read_ply, UP_Y},
    {".stl", read_stl, UP_Z},        {".3mf", read_3mf, UP_Z},
};

static const struct format *find_format(const char *path, struct error *err) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extensions))
            return &formats[i];
    const struct file_kind *kind = file_kind_named(path);
    error_set(err, "%s",
              kind && kind->family != FAMILY_PICTURE
                  ? kind->advice
                  : "this is not a model that kmspin reads; export it as GLB");
    return NULL;
}

/* Writes nothing if the draft's animation proves too heavy to play. */
static bool make_model(struct draft *draft, struct error *err) {
    const struct import_request *request = draft->request;
    const struct format *format = find_format(request->subject, err);
    GBytes *file =
        format ? result_read_source(draft->files.result, request->subject, MODEL_MAX_BYTES, err)
               : NULL;
    if (!file)
        return false;
    bool ok = format->read(draft, file, err);
    /* Unmap the file now: it is the largest thing in memory that the next steps do not need. */
    g_bytes_unref(file);
    if (!ok || draft->animation.too_heavy[0])
        return ok;

    enum up_axis up = request->model.up == UP_AUTO ? format->up : (enum up_axis)request->model.up;
    uint32_t source_triangles = draft->indices->len / 3;
    if (!step_place(draft, up, err) || !step_simplify(draft, request->model.triangles, err))
        return false;
    step_make_normals(draft);
    step_make_tangents(draft);
    step_bake_occlusion(draft);
    return step_pack(draft, source_triangles, err);
}

bool import_model(struct result *result, const struct import_request *request, struct error *err) {
    struct draft draft;
    draft_start(&draft, result, request);
    bool ok = make_model(&draft, err);
    if (ok && draft.animation.too_heavy[0]) {
        g_autofree char *why = g_strdup(draft.animation.too_heavy);
        draft_clear(&draft);
        result_forget_findings(result);
        draft_start(&draft, result, request);
        draft.is_posed = true;
        result_remark(result, "not animated, but shown in its first pose, because %s", why);
        ok = make_model(&draft, err);
    }
    draft_clear(&draft);
    return ok;
}
