/* One run of kmspin-import. It blocks, so it is for a worker's thread. */
#pragma once

#include "flat/request.h"

struct helper_job {
    const struct import_request *request;
    const char *cache;     /* where the helper is to keep the result, or empty */
    int64_t subject_bytes; /* a large file gets more time */
    char *const *environment;
    const atomic_bool *stop; /* kills the helper */
};

/* Returns a sealed file with the result, which the caller closes, or -1. */
int helper_run(const struct helper_job *job, struct error *err);

/* Beside kmspin in the build folder, or in libexec once installed, wherever the prefix has moved.
 */
bool helper_find(char out[PATH_MAX], struct error *err);
