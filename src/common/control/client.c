#include "control/client.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/advice.h"
#include "base/file.h"

#define PAUSE_US 100000
#define ASKS_MAX 100

static int patience_s = 20;

void control_set_patience(int seconds) {
    patience_s = seconds;
}

static bool reach(int fd, struct error *err) {
    struct sockaddr_un address;
    if (!control_address(&address, err))
        return false;
    struct timeval patience = {.tv_sec = patience_s};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(fd, (void *)&address, sizeof address) == 0)
        return true;
    /* This user runs no kmspin of their own, so try the service's socket. */
    if (!getenv("KMSPIN_SOCKET") && strcmp(address.sun_path, CONTROL_SERVICE_SOCKET) != 0) {
        text_format(address.sun_path, sizeof address.sun_path, CONTROL_SERVICE_SOCKET);
        if (connect(fd, (void *)&address, sizeof address) == 0)
            return true;
    }
    if (errno == EACCES)
        return error_set(err,
                         "this user may not use %s; run it with sudo, or join the 'kmspin' "
                         "group",
                         address.sun_path);
    if (errno == ENOENT || errno == ECONNREFUSED)
        return error_set(err, "kmspin is not running (nothing listens on %s); start it with '%s'",
                         address.sun_path,
                         system_has_systemd() ? "systemctl start kmspin"
                                              : "/etc/init.d/kmspin start");
    return error_system(err, errno, "cannot reach kmspin on %s", address.sun_path);
}

static bool receive(int fd, char *text, int *attachment, struct error *err) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } extra = {.space = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){text, CONTROL_REPLY_SIZE - 1},
                             .msg_iovlen = 1,
                             .msg_control = &extra,
                             .msg_controllen = attachment ? sizeof extra : 0};
    if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) <= 0)
        return error_set(err, "kmspin does not answer; see %s",
                         system_has_systemd() ? "'journalctl -u kmspin'" : "the system's log");
    if (attachment && extra.header.cmsg_type == SCM_RIGHTS)
        memcpy(attachment, CMSG_DATA(&extra.header), sizeof *attachment);

    bool ok = strncmp(text, "ok ", 3) == 0;
    const char *rest = text + strcspn(text, " ");
    rest += *rest != '\0';
    memmove(text, rest, strlen(rest) + 1);
    if (!ok) {
        error_set(err, "%s", text);
        err->code = strcmp(text, CONTROL_ASK_AGAIN) == 0 ? EAGAIN : 0;
    }
    return ok;
}

static char *ask_once(const char *request, int *attachment, struct error *err) {
    if (attachment)
        *attachment = -1;
    char *text = alloc_zeroed(CONTROL_REPLY_SIZE, 1);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    bool ok = reach(fd, err) &&
              (control_send(fd, request, -1) || error_system(err, errno, "cannot ask kmspin")) &&
              receive(fd, text, attachment, err);
    file_close(&fd);
    if (ok)
        return text;
    free(text);
    return NULL;
}

char *control_ask(const char *request, int *attachment, struct error *err) {
    char *text = ask_once(request, attachment, err);
    for (int tries = 1; !text && err->code == EAGAIN && tries < ASKS_MAX; tries++) {
        usleep(PAUSE_US);
        text = ask_once(request, attachment, err);
    }
    return text;
}

bool control_show(const char *kind, const char *topic, int seconds, const char *format, ...) {
    char request[CONTROL_REQUEST_SIZE];
    text_format(request, sizeof request, "%s %s %d ", kind, topic, seconds);
    va_list values;
    va_start(values, format);
    vsnprintf(request + strlen(request), sizeof request - strlen(request), format, values);
    va_end(values);
    struct error ignored;
    char *reply = control_ask(request, NULL, &ignored);
    bool ok = reply;
    free(reply);
    return ok;
}
