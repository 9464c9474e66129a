/* One run of kmspin-import, which never blocks the caller. */
#pragma once

#include <limits.h>

#include "assets/asset.h"
#include "base/look.h"

#define IMPORT_OPTIONS_MAX 8

/* The helper's command line. Equal requests share one cache entry. */
struct import_request {
    const char *command;
    char subject[PATH_MAX]; /* a path, as the user gave it */
    char options[IMPORT_OPTIONS_MAX][32];
};

struct import_request import_request_face(const char *path, enum fit fit);

uint64_t import_request_key(const struct import_request *request);

/* Always returns a job. With a cached result, or a failure to start, it is done at once. */
struct import_job *import_start(const struct import_request *request, int64_t now_ns);

/* Kills the helper if it still runs. */
void import_destroy(struct import_job *job);

/* Call import_is_done() when this is readable, and at the deadline. */
int import_fd(const struct import_job *job);
int64_t import_deadline_ns(const struct import_job *job);
bool import_is_done(struct import_job *job, int64_t now_ns);

/* Of a job that is done. The caller owns the asset; err names the subject. */
struct asset *import_take(struct import_job *job, struct error *err);

/* All of the above, for commands that may wait. */
struct asset *import_now(const struct import_request *request, struct error *err);
