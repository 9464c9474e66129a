/* What the library needs from whoever imports. loader/workers.h is the real one, and the tests have
 * one that can be slow, fail or be killed. None of the calls may block. */
#pragma once

#include "flat/request.h"
#include "helper/asset.h"

struct import_job;

struct import_outcome {
    enum {
        IMPORT_DONE,
        IMPORT_UNCHANGED, /* the asset that is held is still right */
        IMPORT_FAILED,
    } kind;
    struct asset *asset; /* when done; the caller owns it */
    struct error error;  /* when failed; it names the subject */
};

struct importer {
    void *context;
    /* held is an earlier result of the same request, or NULL. Neither need outlive the call. */
    struct import_job *(*start)(void *context, const struct import_request *request,
                                const struct asset *held);
    /* Returns false while the job runs. Once it has returned true, the job is gone. */
    bool (*finish)(void *context, struct import_job *job, struct import_outcome *outcome);
    void (*cancel)(void *context, struct import_job *job);
};
