/* What needs more rights than this service has. systemd does each job when something connects to
 * that job's socket, and reads nothing from the connection. */
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "helper/child_job.h"
#include "remote/handlers/handlers.h"

#define REPORT_ALLOWED_S 70
#define REPORT_MAX_BYTES (1 << 20)

/* Returns -1 unless this is the service, so that a kmspin-remote that is run by hand restarts
 * nothing. */
static int connect_to(const char *job) {
    const char *own = g_getenv("RUNTIME_DIRECTORY");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = REPORT_ALLOWED_S},
               sizeof(struct timeval));
    if (!own || !text_format(address.sun_path, sizeof address.sun_path, "%s-%s", own, job) ||
        connect(fd, (void *)&address, sizeof address) != 0)
        file_close(&fd);
    return fd;
}

/* With our own rights, the report may lack the journal and the displays. */
static int run_report(struct error *err) {
    static const atomic_bool never;
    char player[PATH_MAX];
    file_find_helper("kmspin", player);
    const char *arguments[] = {player, "report", NULL};
    int fd = child_run(&(struct child_job){player, (char *const *)arguments, environ, -1,
                                           REPORT_ALLOWED_S, &never},
                       &(struct child_end){0}, err);
    if (fd >= 0)
        lseek(fd, 0, SEEK_SET);
    return fd;
}

void system_get_report(struct request *request) {
    struct error err;
    int fd = connect_to("report");
    fd = fd < 0 ? run_report(&err) : fd;
    if (fd < 0) {
        reply_failure(request, &err);
        return;
    }
    char *text = g_malloc(REPORT_MAX_BYTES);
    size_t size = 0;
    for (ssize_t got; (got = read(fd, text + size, REPORT_MAX_BYTES - size)) > 0;)
        size += (size_t)got;
    close(fd);
    reply_bytes(request, "text/plain; charset=utf-8", text, size);
}

void system_restart(struct request *request) {
    int fd = connect_to("restart");
    if (fd >= 0)
        reply_done(request);
    else
        reply_refusal(request, MHD_HTTP_NOT_IMPLEMENTED,
                      "this board cannot be restarted from here; unplug it and plug it in again");
    file_close(&fd);
}
