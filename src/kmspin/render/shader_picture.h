/* A shader that is a moving picture is drawn into its own texture at the start of each frame. The
 * layers then use that texture like any other picture's. */
#pragma once

#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"

/* What iDate goes by. A zeroed struct is the system's clock. */
struct shader_date {
    bool is_fixed;
    int64_t minute; /* at the show's time 0, as in struct local_time */
};

bool shader_pictures_draw(struct programs *programs, struct textures *textures,
                          const struct draw_list *list, struct shader_date date,
                          struct draw_failure *failure);

/* For struct shader_cost. */
uint64_t shader_renderer_hash(void);
