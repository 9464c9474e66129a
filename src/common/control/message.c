#include "control/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"

bool control_address(struct sockaddr_un *address, struct error *err) {
    const char *named = getenv("KMSPIN_SOCKET"), *own = getenv("XDG_RUNTIME_DIR");
    bool is_personal = !named && own && geteuid() != 0;
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    return text_format(address->sun_path, sizeof address->sun_path, "%s%s", is_personal ? own : "",
                       is_personal ? "/kmspin/control"
                       : named     ? named
                                   : CONTROL_SERVICE_SOCKET) ||
           error_set(err, "the control socket's path is too long; set KMSPIN_SOCKET");
}

int control_connect_stream(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!text_format(address.sun_path, sizeof address.sun_path, "%s", path)) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && connect(fd, (void *)&address, sizeof address) != 0)
        file_close(&fd);
    return fd;
}

bool control_send(int socket_fd, const char *text, int attachment) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } extra = {.space = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)text, strlen(text)},
                             .msg_iovlen = 1};
    if (attachment >= 0) {
        message.msg_control = &extra;
        message.msg_controllen = sizeof extra;
        extra.header.cmsg_len = CMSG_LEN(sizeof(int));
        extra.header.cmsg_level = SOL_SOCKET;
        extra.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&extra.header), &attachment, sizeof attachment);
    }
    return sendmsg(socket_fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}
