/* What the library needs from whoever imports files. loader/workers.h is the real importer. The
 * tests have an importer that can be slow, fail or be killed. None of these calls may block. */
#pragma once

#include "flat/asset.h"
#include "flat/request.h"

struct import_job;

struct import_outcome {
    enum {
        IMPORT_DONE,
        IMPORT_UNCHANGED, /* the previous asset is still right */
        IMPORT_FAILED,
    } kind;
    struct asset *asset; /* for IMPORT_DONE; the caller owns it */
    struct error error;  /* for IMPORT_FAILED; it names the subject */
};

struct importer {
    void *context;
    /* previous is an earlier result of the same request, or NULL. The importer copies what it needs
     * of both arguments. */
    struct import_job *(*start)(void *context, const struct import_request *request,
                                const struct asset *previous);
    /* Returns false while the job runs. Once it has returned true, the job no longer exists. */
    bool (*finish)(void *context, struct import_job *job, struct import_outcome *outcome);
    void (*cancel)(void *context, struct import_job *job);
};
