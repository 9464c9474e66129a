/* One visit of one act, with the assets that it needs. */
#pragma once

#include "app/lettering.h"
#include "app/programme.h"

struct cast {
    struct library *library;
    struct act act;
    struct visit visit;
    int detail_px;
    struct entry *faces[FACE_COUNT];
    struct entry *waiting[FACE_COUNT]; /* to go on when the face is next out of sight */
    int turns[FACE_COUNT];             /* the picture last asked for, or -1 */
    struct entry *model;
    struct lettering caption;
};

struct cast *cast_create(struct library *library, const struct programme *programme,
                         const struct visit *visit, const struct screens *screens);
void cast_destroy(struct cast *cast);

/* Asks for the pictures whose turn has come, and puts up those that have arrived. nudge is NULL
 * while the cast is off stage, where any face may change. Returns whether one did. */
bool cast_update(struct cast *cast, const struct programme *programme, int64_t time_ns,
                 const struct nudge *nudge);

/* Call after pictures have been left out of the programme. */
void cast_recount(struct cast *cast, const struct programme *programme);

/* Whether nothing that it needs is still being imported. */
bool cast_is_ready(const struct cast *cast);

/* The path of an import that failed and left nothing to show, or NULL. Call it again with the
 * same *index, which starts at 0, for the next. */
const char *cast_next_failure(const struct cast *cast, int *index);

/* Where an import failed, takes the last good picture or model from the cast before. */
void cast_fall_back(struct cast *cast, const struct cast *before);

void cast_report(const struct cast *cast, struct problems *problems);

/* Whether showing it again would bring other pictures into view. */
bool cast_needs_visits(const struct cast *cast);

void cast_scene(const struct cast *cast, const struct viewport *viewport, struct scene *scene);
