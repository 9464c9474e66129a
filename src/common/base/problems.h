/* Problems that do not stop the work, each listed once. */
#pragma once

#include "base/error.h"
#include "base/hash_set.h"

#define PROBLEMS_KEPT 10000

/* What kind of problem it is, for programs. docs/api.md lists their names. */
enum problem_code {
    PROBLEM_UNPLAYABLE,
    PROBLEM_INCOMPLETE,
    PROBLEM_TEMPORARY,
    PROBLEM_SETTING,
    PROBLEM_SCHEDULE,
    PROBLEM_UNREADABLE_SETTINGS,
    PROBLEM_IGNORED_SETTINGS,
    PROBLEM_CAPTION,
    PROBLEM_ORDER,
    PROBLEM_OVER_LIMIT,
    PROBLEM_EMPTY,
    PROBLEM_CLOCK,
    PROBLEM_TIMEZONE,
    PROBLEM_GPU,
    PROBLEM_CODE_COUNT,
};

const char *problem_code_name(enum problem_code code);

struct problem_subject {
    enum problem_code code;
    const char *path; /* of the file or folder; empty if none is to blame */
    int line;         /* from 1; 0 if the problem is with the whole file */
};

#define ABOUT(code, path) ((struct problem_subject){code, path, 0})

struct problem {
    struct problem_subject about;
    const char *text;    /* "PATH:LINE: message", as one printable line */
    const char *message; /* the end of the text, after the path and the line */
    uint64_t hash;       /* of the text */
};

/* A zeroed struct is an empty list. */
struct problems {
    struct problem *all;
    int count;
    struct hash_set hashes;
    /* Texts are allocated in large blocks, so that even a long list can be freed between two
     * frames. */
    struct text_block *texts;
};

/* The format gives the message. If that starts with "PATH: ", as an error's text may, the path is
 * not repeated. Returns whether the problem is new. problems may be NULL, for a caller that does
 * not want them. */
bool problems_add(struct problems *problems, struct problem_subject about, const char *format, ...)
    PRINTF_LIKE(3, 4);
void problems_add_all(struct problems *problems, const struct problems *more);
void problems_clear(struct problems *problems);

/* Packs a problem into one string, which is how the helper passes it to kmspin. The caller frees
 * the string. */
char *problem_pack(struct problem_subject about, const char *message);
/* Adds a problem that problem_pack() made. Returns false if the string is malformed. */
bool problems_add_packed(struct problems *problems, const char *packed);
