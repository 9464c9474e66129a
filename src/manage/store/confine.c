#include "store/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/log.h"
#include "base/path.h"

#define SECRETS_MAX 8
#define READING LANDLOCK_ACCESS_FS_READ_FILE
#define CHANGING                                                                                   \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |                               \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |  \
     LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SOCK)

static char *secrets[SECRETS_MAX + 1];

void confine_hide(const char *path) {
    guint count = g_strv_length(secrets);
    if (count < SECRETS_MAX)
        secrets[count] = realpath(path, NULL);
    /* The confined thread is part of this process, so its children could otherwise read our memory.
     */
    prctl(PR_SET_DUMPABLE, 0);
}

static void allow(int rules, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* Landlock can only allow. So this allows everything beside each step on the way to a secret. */
static void allow_beside(int rules, const char *step) {
    g_autofree char *folder = g_path_get_dirname(step);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool has_secret = false;
        for (char **secret = secrets; *secret; secret++)
            has_secret |= path_is_within(*secret, path) || path_is_within(path, *secret);
        if (!has_secret)
            allow(rules, path, READING);
    }
    if (strcmp(folder, "/") != 0)
        allow_beside(rules, folder);
}

static bool limit_files(void) {
    struct landlock_ruleset_attr handled = {.handled_access_fs = READING | CHANGING};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return false;
    for (char **secret = secrets; *secret; secret++)
        allow_beside(rules, *secret);
    if (!secrets[0])
        allow(rules, "/", READING);
    allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
    allow(rules, "/proc", LANDLOCK_ACCESS_FS_WRITE_FILE); /* for oom_score_adj */
    bool ok = syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return ok;
}

/* The early versions of Landlock do not cover truncate(), and none covers chmod(). */
static bool limit_calls(void) {
    static const char *const refused[] = {"socket",     "socketcall", "io_uring_setup", "truncate",
                                          "truncate64", "chmod",      "fchmod",         "fchmodat"};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool ok = filter;
    for (int i = 0; ok && i < COUNT_OF(refused); i++)
        ok = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM),
                              seccomp_syscall_resolve_name(refused[i]), 0) == 0;
    ok = ok && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return ok;
}

struct errand {
    void (*start)(void *context);
    void *context;
};

static void *run_confined(void *memory) {
    static GMutex lock; /* libseccomp's first use is not safe on several threads */
    static bool has_warned;
    const struct errand *errand = memory;
    g_mutex_lock(&lock);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    bool has_files = limit_files(), has_calls = limit_calls();
    if ((!has_files || !has_calls) && !has_warned)
        log_warn("the decoders are not fully confined, as this kernel lacks %s",
                 has_files ? "seccomp" : "Landlock");
    has_warned |= !has_files || !has_calls;
    g_mutex_unlock(&lock);
    errand->start(errand->context);
    return NULL;
}

void confine_run(void (*start)(void *context), void *context) {
    g_thread_join(g_thread_new("confined", run_confined, &(struct errand){start, context}));
}
