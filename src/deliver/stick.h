/* Taking the content of a USB stick. */
#pragma once

#include "base/error.h"
#include "settings/setup.h"

struct stick {
    const char *top;    /* where it is mounted */
    const char *serial; /* tells it from other sticks */
};

/* The screen shows how it goes, and how it ends. */
bool stick_deliver(const char *folder, const char *card, const struct setup *setup,
                   struct stick stick, struct error *err);
