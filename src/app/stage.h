/* From settings to a scene, with its pictures loaded in the background. */
#pragma once

#include "app/options.h"
#include "assets/library.h"
#include "config/config.h"
#include "scene/scene.h"

struct stage *stage_create(const struct options *options, const struct library_hooks *hooks);
void stage_destroy(struct stage *stage);

/* What is on stage stays until all that the new settings name has been loaded. */
void stage_load(struct stage *stage, const struct config *config);

/* Call stage_run() when the descriptor, which may be -1, is readable, and at the wake time. It
 * returns whether the scene has changed. */
int stage_fd(const struct stage *stage);
int64_t stage_wake_ns(const struct stage *stage);
bool stage_run(struct stage *stage, int64_t now_ns);

/* Runs it until nothing is loading, for commands that may wait. */
void stage_finish_loading(struct stage *stage);

bool stage_is_loading(const struct stage *stage);
const struct problems *stage_problems(const struct stage *stage);

/* NULL until the first load has ended. */
const struct scene *stage_scene(const struct stage *stage);
