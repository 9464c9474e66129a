#include "clips/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static struct {
    pid_t *pids;
    int count;
} stopped;

static bool make_sockets(int *ours, int *theirs) {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    *ours = ends[0];
    *theirs = ends[1];
    return ends[0] >= 0;
}

/* Each descriptor is first copied to a number above all the targets, or one might overwrite
 * another. As in helper/child_job.c, the child opens no file. */
static int spawn(pid_t *pid, char *helper, const char *command, const int sources[3]) {
    int null_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (null_fd < 0)
        return errno;
    static const int targets[] = {CLIP_CONTROL_FD, CLIP_RING_FD, CLIP_SOUND_FD};
    int copies[3];
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, null_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, null_fd, STDERR_FILENO);
    for (int i = 0; i < 3; i++)
        if ((copies[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, CLIP_SOUND_FD + 1)) >= 0)
            posix_spawn_file_actions_adddup2(&files, copies[i], targets[i]);
    int code =
        posix_spawn(pid, helper, &files, NULL, (char *[]){helper, (char *)command, NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    close(null_fd);
    for (int i = 0; i < 3; i++)
        file_close(&copies[i]);
    return code;
}

bool process_start(struct process *process, const char *command, const struct clip_order *order,
                   int ring_fd, struct error *err) {
    char helper[PATH_MAX];
    if (!file_find_helper(VIDEO_HELPER_NAME, helper))
        return error_set(err, NO_VIDEO_HELPER);
    int theirs[3] = {-1, ring_fd, -1};
    *process = (struct process){0, -1, -1};
    bool is_ready = make_sockets(&process->control_fd, &theirs[0]) &&
                    make_sockets(&process->sound_fd, &theirs[2]) &&
                    send(process->control_fd, order, sizeof *order, MSG_DONTWAIT) == sizeof *order;
    int code = is_ready ? spawn(&process->pid, helper, command, theirs) : errno;
    file_close(&theirs[0]);
    file_close(&theirs[2]);
    if (code == 0)
        return true;
    file_close(&process->control_fd);
    file_close(&process->sound_fd);
    process->pid = 0;
    return error_system(err, code, "cannot start " VIDEO_HELPER_NAME);
}

static void forget(struct process *process) {
    file_close(&process->control_fd);
    file_close(&process->sound_fd);
    process->pid = 0;
}

/* The sender has handled hostile input. */
static void take_error(const struct error *sent, struct error *err) {
    error_set(err, "%.*s", (int)sizeof sent->text - 1, sent->text);
    err->code = sent->code;
}

enum process_event process_read(struct process *process, struct clip_news *news,
                                struct error *err) {
    union {
        struct clip_news news;
        struct error error;
    } message;
    ssize_t size = recv(process->control_fd, &message, sizeof message, MSG_DONTWAIT);
    if (size == sizeof message.news) {
        *news = message.news;
        return PROCESS_NEWS;
    }
    if (size == sizeof message.error) {
        take_error(&message.error, err);
        process_stop(process);
        return PROCESS_FAILED;
    }
    int status;
    if ((size < 0 && errno == EAGAIN) || waitpid(process->pid, &status, WNOHANG) != process->pid)
        return PROCESS_QUIET;
    forget(process);
    clip_explain_end(status, err);
    return status == 0 ? PROCESS_DONE : PROCESS_DIED;
}

bool process_read_sound_error(const struct process *process, struct error *err) {
    struct error sent;
    if (!process->pid || recv(process->sound_fd, &sent, sizeof sent, MSG_DONTWAIT) != sizeof sent)
        return false;
    take_error(&sent, err);
    return true;
}

void process_stop(struct process *process) {
    if (!process->pid)
        return;
    kill(process->pid, SIGKILL);
    stopped.pids = alloc_resized(stopped.pids, (size_t)stopped.count + 1, sizeof *stopped.pids);
    stopped.pids[stopped.count++] = process->pid;
    forget(process);
}

bool processes_reap(void) {
    for (int i = stopped.count; i-- > 0;)
        if (waitpid(stopped.pids[i], NULL, WNOHANG) != 0)
            stopped.pids[i] = stopped.pids[--stopped.count];
    return stopped.count > 0;
}
