/* Bakes ambient occlusion into vertex colours, so that a model with no texture still shows its
 * shape. Visibility is judged from depth maps that are rasterised from all around the model. */
#include <cglm/cglm.h>

#include "model/steps.h"

#define VIEWS 24 /* each stores the nearest and farthest depth, so it covers two directions */
#define SIDE_PX 128
#define PX_PER_UNIT (SIDE_PX / 2.0F / 1.75F)
#define CLEARANCE_PX 1.5F
/* A mesh of many long triangles could cover the depth maps thousands of times. Beyond this much
 * work, the model gets no ambient occlusion. */
#define WORK_MAX_PX (INT64_C(4000) * SIDE_PX * SIDE_PX)
#define DARKEST 0.16F

static const float clay[3] = {0.80F, 0.76F, 0.70F};

struct view {
    mat3 rotation;
    vec3 *points; /* each vertex, in pixels */
    float nearest[SIDE_PX][SIDE_PX], farthest[SIDE_PX][SIDE_PX];
    int64_t work_px;
};

struct facet {
    vec3 middle, normal;
    float area;
    /* The light that reaches each side, and the light on a side that nothing occludes. */
    float open[2], all;
};

static void draw_triangle(struct view *view, const uint32_t corners[3]) {
    const float *a = view->points[corners[0]], *b = view->points[corners[1]],
                *c = view->points[corners[2]];
    int low[2], high[2];
    for (int i = 0; i < 2; i++) {
        low[i] = (int)(glm_min(a[i], glm_min(b[i], c[i])) + 0.999F);
        high[i] = (int)glm_max(a[i], glm_max(b[i], c[i]));
    }
    float area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    for (int y = low[1]; area != 0 && y <= high[1]; y++) {
        view->work_px += high[0] - low[0] + 1;
        for (int x = low[0]; x <= high[0]; x++) {
            float dx = (float)x - a[0], dy = (float)y - a[1];
            float of_b = (dx * (c[1] - a[1]) - dy * (c[0] - a[0])) / area;
            float of_c = (dy * (b[0] - a[0]) - dx * (b[1] - a[1])) / area;
            if (of_b < 0 || of_c < 0 || of_b + of_c > 1)
                continue;
            float depth = a[2] + of_b * (b[2] - a[2]) + of_c * (c[2] - a[2]);
            view->nearest[y][x] = glm_max(view->nearest[y][x], depth);
            view->farthest[y][x] = glm_min(view->farthest[y][x], depth);
        }
    }
}

static void project(struct view *view, vec3 position, vec3 point) {
    glm_mat3_mulv(view->rotation, position, point);
    glm_vec3_scale(point, PX_PER_UNIT, point);
    glm_vec3_adds(point, (SIDE_PX - 1) / 2.0F, point);
}

/* The views lie on a golden-angle spiral, which spreads them evenly over a hemisphere. */
static bool take_view(const struct draft *draft, int number, struct view *view) {
    glm_mat3_identity(view->rotation);
    mat4 rotation;
    glm_rotate_make(rotation, asinf(((float)number + 0.5F) / VIEWS), GLM_XUP);
    glm_rotate_y(rotation, 2.39996F * (float)number, rotation);
    glm_mat4_pick3(rotation, view->rotation);
    for (guint i = 0; i < draft->vertices->len; i++)
        project(view, draft_vertices(draft)[i].position, view->points[i]);
    for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
        view->nearest[i / SIDE_PX][i % SIDE_PX] = -SIDE_PX;
        view->farthest[i / SIDE_PX][i % SIDE_PX] = 2 * SIDE_PX;
    }
    for (guint i = 0; i < draft->indices->len && view->work_px < WORK_MAX_PX; i += 3)
        draw_triangle(view, draft_indices(draft) + i);
    return view->work_px < WORK_MAX_PX;
}

/* The winding may be wrong, so both sides are tried. */
static void look_from(struct view *view, struct facet *facet) {
    vec3 middle, normal;
    project(view, facet->middle, middle);
    glm_mat3_mulv(view->rotation, facet->normal, normal);
    float weight = fabsf(normal[2]);
    facet->all += weight;
    for (int side = 0; side < 2; side++) {
        float out = side ? -CLEARANCE_PX : CLEARANCE_PX, depth = middle[2] + out * normal[2];
        int x = (int)glm_clamp(middle[0] + out * normal[0] + 0.5F, 0, SIDE_PX - 1);
        int y = (int)glm_clamp(middle[1] + out * normal[1] + 0.5F, 0, SIDE_PX - 1);
        bool is_open =
            out * normal[2] > 0 ? depth >= view->nearest[y][x] : depth <= view->farthest[y][x];
        facet->open[side] += is_open ? weight : 0;
    }
}

static struct facet facet_of(struct draft_vertex *vertices, const uint32_t corners[3]) {
    struct facet facet = {0};
    vec3 edges[2];
    for (int i = 0; i < 3; i++)
        glm_vec3_muladds(vertices[corners[i]].position, 1 / 3.0F, facet.middle);
    for (int i = 0; i < 2; i++)
        glm_vec3_sub(vertices[corners[i + 1]].position, vertices[corners[0]].position, edges[i]);
    glm_vec3_cross(edges[0], edges[1], facet.normal);
    facet.area = glm_vec3_norm(facet.normal);
    glm_vec3_scale(facet.normal, facet.area > 0 ? 1 / facet.area : 0, facet.normal);
    return facet;
}

/* The back of an open shell is as unoccluded as its front. Only a face that is occluded in front,
 * and unoccluded behind, shows that the winding is wrong. */
static bool is_wound_outward(const struct facet *facets, size_t count) {
    double whole = 0, inward = 0;
    for (const struct facet *facet = facets; facet < facets + count; facet++) {
        whole += facet->area;
        inward += facet->open[0] < 0.02F * facet->open[1] ? facet->area : 0;
    }
    return inward < 0.05 * whole;
}

/* Occlusion is sampled at the centres of faces and not at vertices, as the corner of a large flat
 * face may lie in a crease. */
static void bake_occlusion(struct draft *draft) {
    size_t count = draft->indices->len / 3;
    struct draft_vertex *vertices = draft_vertices(draft);
    const uint32_t *indices = draft_indices(draft);
    g_autofree struct facet *facets = g_new(struct facet, count);
    g_autofree struct view *view = g_new0(struct view, 1);
    g_autofree vec3 *points = view->points = g_new(vec3, draft->vertices->len);
    for (size_t i = 0; i < count; i++)
        facets[i] = facet_of(vertices, indices + 3 * i);
    for (int number = 0; number < VIEWS; number++) {
        if (!take_view(draft, number, view))
            return;
        for (size_t i = 0; i < count; i++)
            look_from(view, &facets[i]);
    }
    bool is_outward = is_wound_outward(facets, count);
    /* Reuse points: [0] sums the light that reaches each vertex, and [1] the light that it would
     * get with no occlusion. */
    memset(points, 0, draft->vertices->len * sizeof *points);
    for (size_t i = 0; i < 3 * count; i++) {
        const struct facet *facet = &facets[i / 3];
        points[indices[i]][0] += facet->area * glm_max(facet->open[0], facet->open[!is_outward]);
        points[indices[i]][1] += facet->area * facet->all;
    }
    for (guint i = 0; i < draft->vertices->len; i++) {
        const struct draft_material *material = draft_material_at(draft, vertices[i].material);
        if (!(material->is_bare || material->is_printed) || !(points[i][1] > 0))
            continue;
        float open = points[i][0] / points[i][1];
        float shade = srgb_from_linear(glm_lerp(DARKEST, 1, open * open));
        for (int j = 0; j < 3; j++)
            vertices[i].color[j] = byte_from_share((float)vertices[i].color[j] / 255 * shade);
    }
}

void step_bake_occlusion(struct draft *draft) {
    bool any = false;
    for (guint i = 0; i < draft->materials->len && !draft->request->model.is_for_phong; i++) {
        struct draft_material *material = draft_material_at(draft, i);
        if (material->is_bare) {
            memcpy(material->flat.color, clay, sizeof clay);
            material->flat.metal = 0;
            material->flat.roughness = 0.5F;
        }
        any |= material->is_bare || material->is_printed;
    }
    if (any && !draft_is_animated(draft))
        bake_occlusion(draft);
}
