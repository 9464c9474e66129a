#include "video/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/limits.h"
#include "flat/clip.h"

#define CHILD_FD 3

/* A name that an architecture lacks is passed over. */
/* clang-format off */
static const char *const allowed_calls[] = {
    "read", "pread64", "write", "writev", "lseek", "_llseek", "close", "poll", "ppoll", "ppoll_time64",
    "brk", "mmap", "mmap2", "munmap", "mremap", "mprotect", "madvise",
    "futex", "futex_time64", "set_robust_list", "rseq", "sched_getaffinity", "sched_yield",
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigreturn", "sigaltstack", "restart_syscall",
    "clock_gettime", "clock_gettime64", "gettimeofday", "getpid", "gettid", "getrandom",
    "exit", "exit_group"};
/* clang-format on */

static bool add_rules(scmp_filter_ctx filter) {
    bool ok = true;
    for (int i = 0; i < COUNT_OF(allowed_calls); i++)
        ok &= seccomp_rule_add(filter, SCMP_ACT_ALLOW,
                               seccomp_syscall_resolve_name(allowed_calls[i]), 0) == 0;
    /* The process may start threads but no other process, and may signal only itself. */
    return ok &&
           seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
                            SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)) == 0 &&
           seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                            SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0)) == 0;
}

/* Every other call fails with ENOSYS, which libraries take as a feature that is missing. */
bool sandbox_enter(struct error *err) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    bool ok = filter && add_rules(filter) && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return ok || error_set(err, "its decoder cannot be sandboxed; use a kernel that has "
                                "CONFIG_SECCOMP_FILTER");
}

void sandbox_exit(int status) {
    _exit(status);
}

[[gnu::noreturn]] static void be_child(child_fn *job, const void *context, int fd) {
    int nothing = open("/dev/null", O_RDWR);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDOUT_FILENO) < 0 ||
        dup2(fd, CHILD_FD) < 0)
        sandbox_exit(1);
    limits_apply(CHILD_FD);
    job(context, CHILD_FD);
    sandbox_exit(0);
}

bool child_start(struct child *child, child_fn *job, const void *context, struct error *err) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, errno, "cannot start its decoder");
    *child = (struct child){fork(), ends[0]};
    if (child->pid == 0)
        be_child(job, context, ends[1]);
    if (child->pid < 0) {
        error_system(err, errno, "cannot start its decoder");
        close(ends[0]);
        child->pid = 0;
    }
    close(ends[1]);
    return child->pid;
}

bool child_read(const struct child *child, void *bytes, size_t size) {
    ssize_t got = 1;
    for (size_t done = 0; got > 0 && done < size; done += (size_t)got)
        got = read(child->fd, (char *)bytes + done, size - done);
    return got > 0;
}

static int await_end(struct child *child) {
    int status = 0;
    close(child->fd);
    waitpid(child->pid, &status, 0);
    child->pid = 0;
    return status;
}

void child_stop(struct child *child) {
    if (child->pid) {
        kill(child->pid, SIGKILL);
        await_end(child);
    }
}

bool child_explain_end(struct child *child, struct error *err) {
    return clip_explain_end(await_end(child), err);
}
