#include "kms/hotplug.h"

#include <errno.h>
#include <libudev.h>
#include <stdlib.h>

#include "base/util.h"

#define EVENTS_AT_ONCE 64 /* so that a storm of events cannot delay a frame */

struct hotplug {
    struct udev *udev;
    struct udev_monitor *monitor;
};

/* The kernel's own events, not udev's copies of them: they come sooner, and also on a system that
 * runs no udev. */
struct hotplug *hotplug_create(void) {
    struct hotplug *hotplug = alloc_zeroed(1, sizeof *hotplug);
    hotplug->udev = udev_new();
    hotplug->monitor = udev_monitor_new_from_netlink(hotplug->udev, "kernel");
    if (hotplug->monitor &&
        udev_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, "drm", NULL) >= 0 &&
        udev_monitor_enable_receiving(hotplug->monitor) >= 0)
        return hotplug;
    hotplug_destroy(hotplug);
    return NULL;
}

void hotplug_destroy(struct hotplug *hotplug) {
    if (!hotplug)
        return;
    udev_monitor_unref(hotplug->monitor);
    udev_unref(hotplug->udev);
    free(hotplug);
}

int hotplug_fd(const struct hotplug *hotplug) {
    return udev_monitor_get_fd(hotplug->monitor);
}

bool hotplug_drain(struct hotplug *hotplug) {
    for (int count = 0; count < EVENTS_AT_ONCE; count++) {
        struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);
        if (!device) /* ENOBUFS means that events were lost, and any of them may have been ours */
            return count > 0 || errno == ENOBUFS;
        udev_device_unref(device);
    }
    return true;
}
