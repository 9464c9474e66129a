#include "helper/child_job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define STOP_CHECK_NS (50 * NS_PER_MS)

/* The child opens no file before it starts the program. Under qemu-user, it would wait for ever if
 * another thread was opening a file at the moment of the fork. */
static int spawn(const struct child_job *job, int result_fd, int message_fd, pid_t *pid) {
    int null_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (null_fd < 0)
        return errno;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, result_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, message_fd, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, job->input_fd >= 0 ? job->input_fd : null_fd,
                                     STDIN_FILENO);
    int code = posix_spawn(pid, job->program, &files, NULL, job->arguments, job->environment);
    posix_spawn_file_actions_destroy(&files);
    close(null_fd);
    return code;
}

/* Keeps only the last line, because decoders print warnings and the helper's own error message
 * comes at the end. Returns the result of read(). */
static ssize_t read_messages(int fd, struct child_end *end) {
    char chunk[16384];
    ssize_t got = read(fd, chunk, sizeof chunk);
    size_t length = strlen(end->message);
    for (ssize_t i = 0; i < got; i++) {
        if (length > 0 && end->message[length - 1] == '\n')
            length = 0;
        if (length < sizeof end->message - 2 || chunk[i] == '\n')
            end->message[length++] = chunk[i];
    }
    end->message[length] = '\0';
    return got;
}

static void await_exit(const struct child_job *job, pid_t pid, int message_fd,
                       struct child_end *end) {
    int64_t deadline_ns = clock_now_ns() + job->allowed_s * NS_PER_S;
    while (!end->is_in_time && !*job->stop && clock_now_ns() < deadline_ns) {
        clock_wait(message_fd, clock_now_ns() + STOP_CHECK_NS);
        end->is_in_time = read_messages(message_fd, end) == 0;
    }
    if (!end->is_in_time)
        kill(pid, SIGKILL);
    while (waitpid(pid, &end->status, 0) < 0 && errno == EINTR)
        continue;
    end->message[strcspn(end->message, "\n")] = '\0';
}

int child_run(const struct child_job *job, struct child_end *end, struct error *err) {
    *end = (struct child_end){0};
    int ends[2] = {-1, -1};
    int result_fd = memfd_create(path_name(job->program), MFD_CLOEXEC | MFD_ALLOW_SEALING);
    pid_t pid = 0;
    int code = result_fd < 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0
                   ? errno
                   : spawn(job, result_fd, ends[1], &pid);
    file_close(&ends[1]);
    if (code == 0) {
        await_exit(job, pid, ends[0], end);
        fcntl(result_fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE);
    } else {
        error_system(err, code, "cannot start %s", job->program);
        file_close(&result_fd);
    }
    file_close(&ends[0]);
    return result_fd;
}
