#include "environment/panorama.h"

void panorama_visit(panorama_fn *visit, void *context) {
    vec2 round[PANORAMA_WIDTH];
    for (int x = 0; x < PANORAMA_WIDTH; x++) {
        float angle = (((float)x + 0.5F) / PANORAMA_WIDTH - 0.5F) * 2 * GLM_PIf;
        glm_vec2_copy((vec2){cosf(angle), sinf(angle)}, round[x]);
    }
    for (int y = 0; y < PANORAMA_HEIGHT; y++) {
        float down = ((float)y + 0.5F) / PANORAMA_HEIGHT * GLM_PIf, up = cosf(down),
              out = sinf(down);
        for (int x = 0; x < PANORAMA_WIDTH; x++)
            visit(context, x, y, (vec3){out * round[x][0], up, out * round[x][1]});
    }
}

void panorama_sample(const struct panorama *panorama, vec3 direction, vec3 light) {
    float x = (1.5F + atan2f(direction[2], direction[0]) / (2 * GLM_PIf)) * PANORAMA_WIDTH - 0.5F;
    float y = acosf(glm_clamp(direction[1], -1, 1)) / GLM_PIf * PANORAMA_HEIGHT - 0.5F;
    y = glm_clamp(y, 0, PANORAMA_HEIGHT - 1.001F);
    int left = (int)x, top = (int)y;
    vec3 rows[2];
    for (int i = 0; i < 2; i++)
        glm_vec3_lerp((float *)panorama->light[top + i][left % PANORAMA_WIDTH],
                      (float *)panorama->light[top + i][(left + 1) % PANORAMA_WIDTH],
                      x - (float)left, rows[i]);
    glm_vec3_lerp(rows[0], rows[1], y - (float)top, light);
}

void panorama_frame(float bearing_deg, float height_deg, mat3 frame) {
    float bearing = glm_rad(bearing_deg), height = glm_rad(height_deg);
    glm_vec3_copy((vec3){cosf(bearing), 0, -sinf(bearing)}, frame[0]);
    glm_vec3_copy((vec3){cosf(height) * sinf(bearing), sinf(height), cosf(height) * cosf(bearing)},
                  frame[2]);
    glm_vec3_cross(frame[2], frame[0], frame[1]);
}
