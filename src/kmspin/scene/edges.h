/* Antialiases the cube without multisampling, with a translucent band along each edge of a face. */
#pragma once

#include "scene/pose.h"

/* Anticlockwise. Edge i runs from corner i to the next corner. */
static const float face_corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

/* One of the six faces, projected onto the screen. */
struct placed_face {
    struct placement placement;
    float to_world[16];
    vec2 half_size, corners_px[4];
    float depths[4];
    float upward;       /* the y of its normal */
    float thickness_px; /* across its narrower side on the screen; 0 if it is not seen */
    bool is_drawn;
};

/* Fills in draw->edges, and shrinks draw->opaque to fit inside them. list gives the screen's size.
 */
void edges_smooth(enum face face, struct placed_face placed[FACE_COUNT],
                  const struct draw_list *list, struct face_draw *draw);
