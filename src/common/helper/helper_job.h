/* One run of kmspin-import. It blocks, so call it from a worker thread. */
#pragma once

#include "flat/request.h"

struct helper_job {
    const struct import_request *request;
    const char *cache;     /* see import_request_write() */
    int64_t subject_bytes; /* a large file gets more time */
    char *const *environment;
    const atomic_bool *stop; /* the helper is killed once this is true */
};

/* Returns a sealed memfd with the result, which the caller closes, or -1. */
int helper_run(const struct helper_job *job, struct error *err);

/* Finds kmspin-import, or says what to install. */
bool helper_find(char out[PATH_MAX], struct error *err);
