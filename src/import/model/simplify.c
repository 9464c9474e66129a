#include <meshoptimizer.h>
#include <string.h>

#include "import/model/steps.h"

/* Of the model's size. A budget that would cost more shape than this is not met. */
#define ERROR_MAX 0.05F

static void collapse_edges(struct draft *draft, size_t target) {
    size_t count = meshopt_simplify(draft_indices(draft), draft_indices(draft), draft->indices->len,
                                    draft_vertices(draft)->position, draft->vertices->len,
                                    sizeof(struct draft_vertex), target, ERROR_MAX, 0, NULL);
    g_array_set_size(draft->indices, (guint)count);
    draft_weld(draft);
}

static bool has_textures(const struct draft *draft) {
    for (guint i = 0; i < draft->images->len; i++)
        if (g_array_index(draft->images, struct draft_image, i).bytes)
            return true;
    return false;
}

/* In a mesh with a normal for each face, every edge is a seam, and seams are kept. */
static bool is_faceted(const struct draft *draft) {
    return draft->vertices->len > draft->indices->len / 3;
}

static void drop_normals(struct draft *draft) {
    for (guint i = 0; i < draft->vertices->len; i++)
        memset(draft_vertices(draft)[i].normal, 0, sizeof draft_vertices(draft)->normal);
    draft_weld(draft);
}

/* Merges whatever is near, joined or not, which would smear a texture across its islands. */
static void merge_neighbours(struct draft *draft, size_t target) {
    g_autofree uint32_t *merged = g_new(uint32_t, draft->indices->len);
    size_t count = meshopt_simplifySloppy(merged, draft_indices(draft), draft->indices->len,
                                          draft_vertices(draft)->position, draft->vertices->len,
                                          sizeof(struct draft_vertex), target, ERROR_MAX, NULL);
    if (count == 0)
        return;
    memcpy(draft_indices(draft), merged, count * sizeof *merged);
    g_array_set_size(draft->indices, (guint)count);
    draft_weld(draft);
}

void step_simplify(struct draft *draft, int max_triangles) {
    size_t target = 3 * (size_t)max_triangles;
    if (draft->indices->len > target && !is_faceted(draft))
        collapse_edges(draft, target);
    if (draft->indices->len > target) {
        drop_normals(draft);
        collapse_edges(draft, target);
    }
    if (draft->indices->len > target && !has_textures(draft))
        merge_neighbours(draft, target);
    if (draft->indices->len > target + target / 2)
        result_note(draft->files.result,
                    "%s: it keeps %u triangles, not %d, as fewer would spoil its shape or texture; "
                    "it may be slow",
                    draft->files.model_path, draft->indices->len / 3, max_triangles);
}
