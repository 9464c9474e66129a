#include "helper/helper_job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <sysexits.h>

#include "base/file.h"
#include "helper/child_job.h"

#define HELPER_NAME "kmspin-import"
/* The time limit is enough for a Pi Zero at low priority. It grows with the size of the file,
 * and the base is larger for an import that reads other files too. */
#define DEADLINE_BASE_S 60
#define DEADLINE_BYTES_PER_S 1'000'000

bool helper_find(char out[PATH_MAX], struct error *err) {
    return file_find_helper(HELPER_NAME, out) ||
           error_set(err, HELPER_NAME " is not installed, so only the built-in picture works; "
                                      "install the package kmspin, or build without IMPORT=0");
}

static bool read_verdict(const struct child_end *end, struct error *err) {
    const char *said = end->message[0] ? end->message : "the decoder failed";
    if (WIFSIGNALED(end->status))
        return error_temporary(err,
                               "the decoder stopped (%s), as it does when memory runs out; if this "
                               "keeps happening, save the file again, smaller",
                               strsignal(WTERMSIG(end->status)));
    /* The dynamic linker exits with 127 if it has no memory for a library, or if an upgrade is
     * replacing the library. */
    if (WEXITSTATUS(end->status) == EX_TEMPFAIL || WEXITSTATUS(end->status) == 127)
        return error_temporary(err, "%s", said);
    return WEXITSTATUS(end->status) == 0 || error_set(err, "%s", said);
}

static int run_once(const struct helper_job *job, bool *was_killed, struct error *err) {
    char helper[PATH_MAX];
    *was_killed = false;
    if (!helper_find(helper, err))
        return -1;
    bool reads_others = job->request->kind == IMPORT_MODEL || job->request->kind == IMPORT_CATALOG;
    int allowed_s =
        (reads_others ? 5 : 1) * DEADLINE_BASE_S + (int)(job->subject_bytes / DEADLINE_BYTES_PER_S);
    char **argv = import_request_write(job->request, helper, job->cache);
    struct child_end end;
    int fd = child_run(
        &(struct child_job){helper, argv, job->environment, -1, allowed_s, job->stop}, &end, err);
    free((void *)argv);
    if (fd < 0)
        return -1;
    *was_killed = end.is_in_time && WIFSIGNALED(end.status);
    if (!end.is_in_time)
        error_temporary(err,
                        "not loaded within the limit of %d s; if the board was not just busy, save "
                        "a smaller copy",
                        allowed_s);
    if (!end.is_in_time || !read_verdict(&end, err))
        file_close(&fd);
    return fd;
}

int helper_run(const struct helper_job *job, struct error *err) {
    bool was_killed;
    int fd = run_once(job, &was_killed, err);
    /* Retry at once, so that a single kill never shows as a failure. Any later retries are up to
     * assets/library.c. */
    return was_killed ? run_once(job, &was_killed, err) : fd;
}
