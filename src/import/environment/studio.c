/* The built-in environment is a photographer's studio, with grey walls and four soft boxes. It is
 * neutral, and a surface that faces the viewer receives a light of about 1, so that a model shows
 * the colours that its author gave it. */
#include "base/util.h"
#include "environment/panorama.h"

static const struct soft_box {
    float bearing_deg, height_deg; /* measured from the viewer, to the right and upward */
    float half_width, half_height; /* at a distance of 1 */
    float light;
} boxes[] = {
    {-42, 32, 0.30F, 0.24F, 8.0F},  /* key light */
    {58, 8, 0.13F, 0.42F, 4.0F},    /* fill light */
    {150, 35, 0.34F, 0.12F, 7.0F},  /* rim light */
    {-125, 10, 0.08F, 0.45F, 3.5F}, /* rim light on the other side */
};

struct painter {
    struct panorama *panorama;
    mat3 frames[COUNT_OF(boxes)];
};

static float walls(vec3 direction) {
    float light = glm_lerp(0.2F, 0.5F, glm_smoothstep(-0.55F, 0.05F, direction[1]));
    light += 0.55F * glm_smoothstep(0.55F, 1, direction[1]); /* the ceiling */
    return light +
           0.3F * glm_smoothstep(0.45F, 1, direction[2]); /* so that flat metal is not dark */
}

static void paint(void *context, int x, int y, vec3 direction) {
    struct painter *painter = context;
    float light = walls(direction);
    for (int i = 0; i < COUNT_OF(boxes); i++) {
        vec3 *frame = painter->frames[i];
        float depth = glm_vec3_dot(frame[2], direction);
        if (depth < 0.5F)
            continue;
        float across = fabsf(glm_vec3_dot(frame[0], direction)) / depth - boxes[i].half_width;
        float up = fabsf(glm_vec3_dot(frame[1], direction)) / depth - boxes[i].half_height;
        light += boxes[i].light * (1 - glm_smoothstep(-0.05F, 0.05F, across)) *
                 (1 - glm_smoothstep(-0.05F, 0.05F, up));
    }
    glm_vec3_fill(painter->panorama->light[y][x], light);
}

void panorama_paint_studio(struct panorama *panorama) {
    struct painter painter = {.panorama = panorama};
    for (int i = 0; i < COUNT_OF(boxes); i++)
        panorama_frame(boxes[i].bearing_deg, boxes[i].height_deg, painter.frames[i]);
    panorama_visit(paint, &painter);
}
