/* Problems that do not stop the work, each listed once. */
#pragma once

#include "base/error.h"
#include "base/hash_set.h"

#define PROBLEMS_KEPT 10000

struct problem {
    char *text;
    uint64_t hash; /* of the text */
};

/* Zero is an empty list. */
struct problems {
    struct problem *all;
    int count;
    struct hash_set hashes;
    struct text_block *texts; /* many to a block, so that a long list is freed between two frames */
};

/* Returns whether the problem is new. */
bool problems_add(struct problems *problems, const char *format, ...) PRINTF_LIKE(2, 3);
void problems_add_all(struct problems *problems, const struct problems *more);
void problems_clear(struct problems *problems);
