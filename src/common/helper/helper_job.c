#include "helper/helper_job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define HELPER_NAME "kmspin-import"
/* The time limit is enough for a Pi Zero at low priority. It grows with the size of the file,
 * and the base is larger for an import that reads other files too. */
#define DEADLINE_BASE_S 60
#define DEADLINE_BYTES_PER_S 1'000'000
#define STOP_CHECK_NS (50 * NS_PER_MS)

struct process {
    pid_t pid;
    int result_fd;  /* its standard output */
    int message_fd; /* its standard error */
    char message[ERROR_TEXT_SIZE];
    int status; /* as from waitpid() */
};

bool helper_find(char out[PATH_MAX], struct error *err) {
    return file_find_helper(HELPER_NAME, out) ||
           error_set(err, HELPER_NAME " is not installed, so only the built-in picture works; "
                                      "install the package kmspin, or build without IMPORT=0");
}

static bool spawn(const struct helper_job *job, struct process *process, struct error *err) {
    char helper[PATH_MAX];
    int ends[2];
    if (!helper_find(helper, err))
        return false;
    process->result_fd = memfd_create(HELPER_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (process->result_fd < 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_system(err, errno, "cannot start " HELPER_NAME);
    process->message_fd = ends[0];

    char **argv = import_request_write(job->request, helper, job->cache);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, process->result_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int code = posix_spawn(&process->pid, helper, &files, NULL, argv, job->environment);
    posix_spawn_file_actions_destroy(&files);
    free((void *)argv);
    close(ends[1]);
    return code == 0 || error_system(err, code, "cannot start %s", helper);
}

/* Keeps only the last line, because decoders print warnings and the helper's own error message
 * comes at the end. Returns the result of read(). */
static ssize_t read_messages(struct process *process) {
    char chunk[16384];
    ssize_t got = read(process->message_fd, chunk, sizeof chunk);
    size_t length = strlen(process->message);
    for (ssize_t i = 0; i < got; i++) {
        if (length > 0 && process->message[length - 1] == '\n')
            length = 0;
        if (length < sizeof process->message - 2 || chunk[i] == '\n')
            process->message[length++] = chunk[i];
    }
    process->message[length] = '\0';
    return got;
}

/* Returns false if the helper had to be killed. */
static bool await_exit(const struct helper_job *job, struct process *process, struct error *err) {
    bool reads_others = job->request->kind == IMPORT_MODEL || job->request->kind == IMPORT_CATALOG;
    int64_t allowed_s =
        (reads_others ? 5 : 1) * DEADLINE_BASE_S + job->subject_bytes / DEADLINE_BYTES_PER_S;
    int64_t deadline_ns = clock_now_ns() + allowed_s * NS_PER_S;
    bool has_ended = false;
    while (!has_ended && !*job->stop && clock_now_ns() < deadline_ns) {
        clock_wait(process->message_fd, clock_now_ns() + STOP_CHECK_NS);
        has_ended = read_messages(process) == 0;
    }
    if (!has_ended)
        kill(process->pid, SIGKILL);
    while (waitpid(process->pid, &process->status, 0) < 0 && errno == EINTR)
        continue;
    return has_ended || error_temporary(err,
                                        "not loaded within the limit of %d s; if the board was "
                                        "not just busy, save a smaller copy",
                                        (int)allowed_s);
}

static bool read_verdict(struct process *process, struct error *err) {
    process->message[strcspn(process->message, "\n")] = '\0';
    const char *said = process->message[0] ? process->message : "the decoder failed";
    if (WIFSIGNALED(process->status))
        return error_temporary(err,
                               "the decoder stopped (%s), as it does when memory runs out; if this "
                               "keeps happening, save the file again, smaller",
                               strsignal(WTERMSIG(process->status)));
    /* The dynamic linker exits with 127 if it has no memory for a library, or if an upgrade is
     * replacing the library. */
    if (WEXITSTATUS(process->status) == EX_TEMPFAIL || WEXITSTATUS(process->status) == 127)
        return error_temporary(err, "%s", said);
    return WEXITSTATUS(process->status) == 0 || error_set(err, "%s", said);
}

static int run_once(const struct helper_job *job, bool *was_killed, struct error *err) {
    struct process process = {.result_fd = -1, .message_fd = -1};
    bool has_ended = spawn(job, &process, err) && await_exit(job, &process, err);
    *was_killed = has_ended && WIFSIGNALED(process.status);
    if (has_ended && read_verdict(&process, err))
        fcntl(process.result_fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE);
    else
        file_close(&process.result_fd);
    file_close(&process.message_fd);
    return process.result_fd;
}

int helper_run(const struct helper_job *job, struct error *err) {
    bool was_killed;
    int fd = run_once(job, &was_killed, err);
    /* Retry at once, so that a single kill never shows as a failure. Any later retries are up to
     * assets/library.c. */
    return was_killed ? run_once(job, &was_killed, err) : fd;
}
