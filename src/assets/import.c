#include "assets/import.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assets/cache.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"

#define HELPER_NAME "kmspin-import"
/* Enough for a Pi Zero at low priority: a base, more for a large file, and more again for
 * work that reads other files too. */
#define DEADLINE_BASE_S 60
#define DEADLINE_BYTES_PER_S 1000000

struct import_job {
    enum flat_kind expected;
    char subject[PATH_MAX], cache[PATH_MAX];
    pid_t pid;      /* 0 once the job is done */
    int result_fd;  /* the helper's standard output */
    int message_fd; /* its standard error, whose end tells us that it has finished */
    char message[ERROR_TEXT_SIZE];
    int64_t allowed_s, deadline_ns;
    struct asset *asset;
    struct error error;
};

/* Beside kmspin in the build folder, or in libexec once installed, wherever the prefix has moved.
 */
static bool find_helper(char out[PATH_MAX], struct error *err) {
    char self[PATH_MAX] = "", folder[PATH_MAX];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return error_system(err, errno, "cannot find " HELPER_NAME " without /proc");
    path_folder(self, folder);
    static const char *const places[] = {"", "/../libexec/kmspin"};
    for (int i = 0; i < COUNT_OF(places); i++)
        if (text_format(out, PATH_MAX, "%s%s/" HELPER_NAME, folder, places[i]) &&
            access(out, X_OK) == 0)
            return true;
    return error_set(err, HELPER_NAME " is not installed, so only the built-in picture works; "
                                      "build without IMPORT=0");
}

static bool spawn(struct import_job *job, const struct import_request *request, struct error *err) {
    char helper[PATH_MAX], cache[PATH_MAX + 16], root[PATH_MAX + 16];
    int ends[2];
    if (!find_helper(helper, err))
        return false;
    job->result_fd = memfd_create("kmspin-import", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (job->result_fd < 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_system(err, errno, "cannot start " HELPER_NAME);
    job->message_fd = ends[0];

    text_format(cache, sizeof cache, "--cache=%s", job->cache);
    text_format(root, sizeof root, "--root=%s", request->root);
    const char *argv[IMPORT_OPTIONS_MAX + 7] = {helper, cache, root};
    int argc = 3;
    for (int i = 0; i < IMPORT_OPTIONS_MAX && request->options[i][0]; i++)
        argv[argc++] = request->options[i];
    argv[argc++] = "--";
    argv[argc++] = import_request_command(request);
    argv[argc] = request->subject;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, job->result_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int code = posix_spawn(&job->pid, helper, &files, NULL, (char **)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (code == 0)
        return true;
    job->pid = 0;
    return error_system(err, code, "cannot start %s", helper);
}

struct import_job *import_start(const struct import_request *request, bool is_stale,
                                int64_t now_ns) {
    struct import_job *job = alloc_zeroed(1, sizeof *job);
    job->result_fd = job->message_fd = -1;
    job->expected = import_request_result(request);
    bool is_text = request->kind == IMPORT_TEXT;
    text_format(job->subject, sizeof job->subject, "%s",
                is_text ? "the caption" : request->subject);

    /* Also on a cache hit: what the user may no longer read is no longer shown. */
    struct stat info = {0};
    if (request->kind == IMPORT_FACE || request->kind == IMPORT_MODEL) {
        int source = file_open_regular(request->subject, &info, &job->error);
        if (source < 0)
            return job;
        close(source);
    }
    if (!cache_path(import_request_key(request), job->cache))
        job->cache[0] = '\0';
    else if (!is_stale && (job->asset = cache_load(job->cache, job->expected)))
        return job;

    log_debug("importing %s", job->subject);
    job->allowed_s = (request->kind == IMPORT_MODEL || request->kind == IMPORT_CATALOG ? 5 : 1) *
                         DEADLINE_BASE_S +
                     info.st_size / DEADLINE_BYTES_PER_S;
    job->deadline_ns = now_ns + job->allowed_s * NS_PER_S;
    if (!spawn(job, request, &job->error))
        error_prefix(&job->error, "%s", job->subject);
    return job;
}

static int reap(struct import_job *job) {
    int status = 0;
    while (waitpid(job->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    job->pid = 0;
    return status;
}

void import_destroy(struct import_job *job) {
    if (!job)
        return;
    if (job->pid) {
        kill(job->pid, SIGKILL);
        reap(job);
    }
    file_close(&job->result_fd);
    file_close(&job->message_fd);
    asset_destroy(job->asset);
    free(job);
}

int import_fd(const struct import_job *job) {
    return job->pid ? job->message_fd : -1;
}

int64_t import_deadline_ns(const struct import_job *job) {
    return job->pid ? job->deadline_ns : 0;
}

/* Keeps the last line: decoders chatter, and the helper's own verdict comes at the end. Returns
 * whether the helper has closed its end. */
static bool read_messages(struct import_job *job) {
    char chunk[16384];
    ssize_t got = read(job->message_fd, chunk, sizeof chunk);
    size_t length = strlen(job->message);
    for (ssize_t i = 0; i < got; i++) {
        if (length > 0 && job->message[length - 1] == '\n')
            length = 0;
        if (length < sizeof job->message - 2 || chunk[i] == '\n')
            job->message[length++] = chunk[i];
    }
    job->message[length] = '\0';
    return got == 0;
}

static void collect(struct import_job *job, int status) {
    job->message[strcspn(job->message, "\n")] = '\0';
    if (WIFSIGNALED(status)) {
        error_set(&job->error,
                  "the decoder stopped (%s): the file is damaged, or too large for this board's "
                  "memory; save it again, smaller",
                  strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        error_set(&job->error, "%s", job->message[0] ? job->message : "the decoder failed");
    } else if (!job->cache[0] || job->expected == FLAT_CATALOG || /* slow to prove fresh */
               !(job->asset = cache_load(job->cache, job->expected))) {
        /* The cached copy is better, as its pages can be dropped. This one stays in memory. */
        fcntl(job->result_fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE);
        job->asset = asset_map(job->result_fd, job->expected, &job->error);
    }
}

bool import_is_done(struct import_job *job, int64_t now_ns) {
    if (!job->pid)
        return true;
    if (read_messages(job)) {
        collect(job, reap(job));
    } else if (now_ns >= job->deadline_ns) {
        kill(job->pid, SIGKILL);
        reap(job);
        error_set(&job->error, "not decoded within the limit of %d s; save it again, smaller",
                  (int)job->allowed_s);
    } else {
        return false;
    }
    if (!job->asset)
        error_prefix(&job->error, "%s", job->subject);
    return true;
}

struct asset *import_take(struct import_job *job, struct error *err) {
    struct asset *asset = job->asset;
    job->asset = NULL;
    if (!asset)
        *err = job->error;
    return asset;
}
