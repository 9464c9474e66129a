#include "scene/edges.h"

#include <math.h>
#include <string.h>

static enum face neighbour(enum face face, int edge) {
    const float *along = edge % 2 ? face_axes[face].right : face_axes[face].up;
    float sign = edge == 1 || edge == 2 ? 1 : -1;
    for (enum face other = 0; other < FACE_COUNT; other++)
        if (sign * glm_vec3_dot((float *)along, (float *)face_axes[other].normal) > 0)
            return other;
    return face;
}

/* near and far each hold the two ends of a line along an edge. */
static void add_band(struct edge_strip *strip, const struct edge_vertex near[2],
                     const struct edge_vertex far[2]) {
    const struct edge_vertex vertices[] = {near[0], near[1], far[0], far[0], near[1], far[1]};
    memcpy(&strip->vertices[strip->count], vertices, sizeof vertices);
    strip->count += COUNT_OF(vertices);
}

/* A pixel whose centre lies on an edge is half covered, so a face fades from 1 at half a pixel
 * inside an edge to 0 at half a pixel outside it, over whatever is behind. If the neighbour at
 * an edge is drawn later, the neighbour fades, and this face extends half a pixel under it. */
void edges_smooth(enum face face, struct placed_face placed[FACE_COUNT],
                  const struct draw_list *list, struct face_draw *draw) {
    vec2 *corners_px = placed[face].corners_px, shifts[4];
    bool fades[4];
    for (int edge = 0; edge < 4; edge++) {
        const struct placed_face *beyond = &placed[neighbour(face, edge)];
        fades[edge] = beyond->thickness_px == 0 || beyond->is_drawn;
        vec2 along;
        glm_vec2_sub(corners_px[(edge + 1) % 4], corners_px[edge], along);
        glm_vec2_normalize(along);
        float reach_px = (fabsf(along[0]) + fabsf(along[1])) / 2;
        shifts[edge][0] = along[1] * reach_px * 2 / (float)list->width_px;
        shifts[edge][1] = -along[0] * reach_px * 2 / (float)list->height_px;
        for (int end = 0; fades[edge] && end < 2; end++) {
            int own = (edge + end) % 4, facing = (edge + 3 - end) % 4, axis = 1 - edge % 2;
            vec2 across;
            glm_vec2_sub(corners_px[facing], corners_px[own], across);
            /* The band's share of the way across on the screen, corrected for perspective. */
            float share = reach_px / fmaxf(glm_vec2_cross(along, across), 2 * reach_px);
            float near = share * placed[face].depths[own],
                  far = (1 - share) * placed[face].depths[facing];
            draw->opaque[own][axis] *= 1 - 2 * fminf(near / (near + far), 0.5F);
        }
    }
    for (int edge = 0; edge < 4; edge++) {
        struct edge_vertex inside[2], on[2], outside[2];
        for (int end = 0; end < 2; end++) {
            const float *corner = face_corners[(edge + end) % 4],
                        *inner = draw->opaque[(edge + end) % 4];
            inside[end] = (struct edge_vertex){{inner[0], inner[1]}, .opacity = 1};
            on[end] =
                (struct edge_vertex){{corner[0], corner[1]}, .opacity = fades[edge] ? 0.5F : 1};
            outside[end] = (struct edge_vertex){
                {corner[0], corner[1]}, {shifts[edge][0], shifts[edge][1]}, fades[edge] ? 0 : 1};
        }
        if (fades[edge])
            add_band(&draw->edges, inside, on);
        add_band(&draw->edges, on, outside);
    }
}
