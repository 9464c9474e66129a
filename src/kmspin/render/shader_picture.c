#include "render/shader_picture.h"

#include <math.h>

#include "base/clock.h"
#include "render/shader_time.h"

#define FRAMES_PER_S 60 /* as in main_image.glsl */

uint64_t shader_renderer_hash(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return hash_text(HASH_START, renderer ? renderer : "");
}

/* The share of its full width and height at which a shader is drawn. */
static double choose_scale(const struct draw_list *list, struct shader_use use, int sharers) {
    const struct picture *picture = use.picture;
    const struct shader_cost *cost = &picture->traits.shader.cost;
    double pixels = (double)picture->width_px * picture->height_px;
    double scale = fmin((double)use.side_px / MAX_OF(picture->width_px, picture->height_px), 1);
    if (list->shader_budget_us && cost->ns_per_pixel > 0 &&
        cost->renderer_hash == shader_renderer_hash())
        scale = fmin(scale,
                     sqrt(1000.0 * list->shader_budget_us / sharers / cost->ns_per_pixel / pixels));
    if (list->shader_percent)
        scale *= list->shader_percent / 100.0;
    return fmin(fmax(scale, sqrt(SHADER_LEAST_PIXELS / pixels)), 1);
}

static void set_date(GLint uniform, struct shader_date date, int64_t time_ns) {
    struct timespec now = {(time_t)(date.minute * 60 + time_ns / NS_PER_S),
                           (long)(time_ns % NS_PER_S)};
    if (!date.is_fixed)
        clock_gettime(CLOCK_REALTIME, &now);
    struct tm day = {0};
    (date.is_fixed ? gmtime_r : localtime_r)(&now.tv_sec, &day);
    int seconds = (day.tm_hour * 60 + day.tm_min) * 60 + day.tm_sec;
    glUniform4f(uniform, (float)(1900 + day.tm_year), (float)day.tm_mon, (float)day.tm_mday,
                (float)(seconds + (double)now.tv_nsec / NS_PER_S));
}

static void draw_at(const struct program *program, float seconds) {
    static const float cover[] = {-1, -1, 3, -1, -1, 3};
    glUniform1f(program->uniforms[UNIFORM_I_TIME], seconds);
    glUniform1i(program->uniforms[UNIFORM_I_FRAME], (GLint)lroundf(seconds * FRAMES_PER_S));
    program_enable_attributes(1 << ATTRIBUTE_CORNER);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, cover);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw(const struct program *program, int64_t time_ns) {
    struct shader_time time = shader_time_at(time_ns);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    if (time.earlier_share > 0)
        draw_at(program, time.earlier_seconds);
    program_fade(time.earlier_share);
    draw_at(program, time.seconds);
    glDisable(GL_BLEND);
}

bool shader_pictures_draw(struct programs *programs, struct textures *textures,
                          const struct draw_list *list, struct shader_date date,
                          struct draw_failure *failure) {
    struct shader_use uses[SHADER_USES_MAX];
    int count = draw_list_find_shaders(list, false, uses);
    if (count == 0)
        return true;
    GLint screen = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &screen);
    bool ok = draw_check_gl(NULL, failure);
    for (int i = 0; ok && i < count; i++) {
        const struct picture *picture = uses[i].picture;
        const struct program *program =
            programs_use_owners(programs, PROGRAM_MAIN_IMAGE, 0, picture, &failure->error);
        if (!program) {
            ok = draw_blame_shader(picture, failure);
            break;
        }
        float size_px[2];
        textures_draw_into(textures, picture, choose_scale(list, uses[i], count), size_px);
        glUniform3f(program->uniforms[UNIFORM_I_RESOLUTION], size_px[0], size_px[1], 1);
        if (program->uniforms[UNIFORM_I_DATE] >= 0)
            set_date(program->uniforms[UNIFORM_I_DATE], date, list->time_ns);
        draw(program, list->time_ns);
        ok = draw_check_gl(picture, failure);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)screen);
    return ok;
}
