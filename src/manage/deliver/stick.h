/* Taking the content of a USB stick. */
#pragma once

#include "settings/setup.h"
#include "store/store.h"

/* When the system first saw the stick. */
enum stick_arrival {
    STICK_ALONE,        /* soon after the start, with no other stick */
    STICK_AMONG_OTHERS, /* soon after the start, beside another stick */
    STICK_LATE,         /* long after the start, so it was plugged in */
};

struct stick {
    const char *top;    /* where it is mounted */
    const char *serial; /* tells it from other sticks */
    enum stick_arrival arrival;
};

/* The screen shows the progress and the result. */
bool stick_deliver(const struct store *store, const struct setup *setup, struct stick stick,
                   struct error *err);

/* Call it at each boot. The next time that any stick is seen, it may have been left in. */
void stick_forget_sightings(const struct store *store);
