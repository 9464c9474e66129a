#include "kms/hotplug.h"

#include <errno.h>
#include <linux/netlink.h>
#include <string.h>
#include <sys/socket.h>

#include "base/file.h"

#define EVENTS_AT_ONCE 64 /* so that a storm of events cannot delay a frame */
/* The kernel's own events, not udev's copies of them: they come sooner, and also on a system that
 * runs no udev. */
#define KERNEL_GROUP 1

int hotplug_open(void) {
    int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);
    struct sockaddr_nl address = {.nl_family = AF_NETLINK, .nl_groups = KERNEL_GROUP};
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) != 0)
        file_close(&fd);
    return fd;
}

/* An event is a list of strings, each with a NUL after it. */
bool hotplug_drain(int fd) {
    static const char wanted[] = "\0SUBSYSTEM=drm";
    bool has_news = false;
    for (int count = 0; count < EVENTS_AT_ONCE; count++) {
        char event[4096];
        ssize_t size = recv(fd, event, sizeof event, 0);
        if (size < 0) /* ENOBUFS means that events were lost, and any of them may have been ours */
            return has_news || errno == ENOBUFS;
        has_news |= memmem(event, (size_t)size, wanted, sizeof wanted) != NULL;
    }
    return has_news;
}
