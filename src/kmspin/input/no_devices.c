/* In place of devices.c for "make INPUT=0": for systems that have no libinput or no udev. */
#include "input/devices.h"

#include <stddef.h>

struct devices *devices_create(gesture_fn *, void *, bool) {
    return NULL;
}

void devices_destroy(struct devices *) {
}

int devices_fd(const struct devices *) {
    return -1;
}

void devices_read(struct devices *, const struct viewport *) {
}
