#include "remote/system_jobs.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/file.h"

static int connect_to(const char *job) {
    const char *own = getenv("RUNTIME_DIRECTORY");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = REPORT_ALLOWED_S},
               sizeof(struct timeval));
    if (!own || !text_format(address.sun_path, sizeof address.sun_path, "%s-%s", own, job) ||
        connect(fd, (void *)&address, sizeof address) != 0)
        file_close(&fd);
    return fd;
}

int system_job_report(void) {
    return connect_to("report");
}

bool system_job_restart(void) {
    int fd = connect_to("restart");
    bool ok = fd >= 0;
    file_close(&fd);
    return ok;
}
