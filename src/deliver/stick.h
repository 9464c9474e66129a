/* Taking the content of a USB stick. */
#pragma once

#include "settings/setup.h"
#include "store/store.h"

struct stick {
    const char *top;    /* where it is mounted */
    const char *serial; /* tells it from other sticks */
    bool came_late;     /* it has appeared long after the board started, so it was not left in */
};

/* The screen shows how it goes, and how it ends. */
bool stick_deliver(const struct store *store, const struct setup *setup, struct stick stick,
                   struct error *err);

/* Call it at each boot. The next time that any stick is seen, it may have been left in. */
void stick_forget_sightings(const struct store *store);
