#include "remote/system_jobs.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/file.h"
#include "control/message.h"

static int connect_to(const char *job) {
    const char *own = getenv("RUNTIME_DIRECTORY");
    char path[PATH_MAX];
    return own && text_format(path, sizeof path, "%s-%s", own, job) ? control_connect_stream(path)
                                                                    : -1;
}

int system_job_report(void) {
    int fd = connect_to("report");
    if (fd >= 0)
        setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = REPORT_ALLOWED_S},
                   sizeof(struct timeval));
    return fd;
}

bool system_job_restart(void) {
    int fd = connect_to("restart");
    bool ok = fd >= 0;
    file_close(&fd);
    return ok;
}
