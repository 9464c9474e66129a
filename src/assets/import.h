/* One run of kmspin-import, which never blocks the caller. */
#pragma once

#include "assets/asset.h"
#include "assets/request.h"

/* Always returns a job. With a cached result, or a failure to start, it is done at once.
 * is_stale says that a cached one is known to be of no use. */
struct import_job *import_start(const struct import_request *request, bool is_stale,
                                int64_t now_ns);

/* Kills the helper if it still runs. */
void import_destroy(struct import_job *job);

/* Call import_is_done() when this is readable, and at the deadline. */
int import_fd(const struct import_job *job);
int64_t import_deadline_ns(const struct import_job *job);
bool import_is_done(struct import_job *job, int64_t now_ns);

/* Of a job that is done. The caller owns the asset; err names the subject. */
struct asset *import_take(struct import_job *job, struct error *err);
