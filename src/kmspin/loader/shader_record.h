/* What is known of one shader file, in a small file in the cache: that its text has passed a trial
 * since the last boot, and how often that text has done harm within the last day. A shader's traits
 * name the record and the text. If the cache is full, the file is beside the control socket. */
#pragma once

#include <limits.h>

#include "flat/shader.h"

struct shader_history {
    bool has_passed;
    struct shader_cost cost;
    bool is_banned;
};

struct shader_history shader_record_read(const struct shader_traits *traits);
void shader_record_pass(const struct shader_traits *traits);

/* A GPU can be reset for other reasons, so one suspicion is not enough for a ban. */
enum shader_harm {
    HARM_SUSPECTED = 1,
    HARM_CERTAIN = 2,
};

/* All that shader_record_blame() needs, so that a signal handler can call it. */
struct shader_suspect {
    char paths[2][PATH_MAX]; /* the second is used if the first cannot be written */
    uint64_t record_key, text_hash;
};

void shader_record_suspect(const struct shader_traits *traits, struct shader_suspect *suspect);
void shader_record_blame(const struct shader_suspect *suspect, enum shader_harm harm);
