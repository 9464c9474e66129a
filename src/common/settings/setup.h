/* Reads setup.conf, which says how a board is set up, apart from what it shows. No problem quotes
 * the file, as it holds passwords. */
#pragma once

#include "base/problems.h"

#define PASSWORD_MIN_CHARACTERS 8

enum sticks {
    STICKS_WITH_PASSWORD,
    STICKS_ANY,
    STICKS_OFF,
};

/* Texts that are not set are empty. */
struct setup {
    char wifi[33], wifi_password[65], country[3], name[64];
    char password[256], heartbeat[1024], source[2048], updates[2048];
    bool heartbeat_has_status;
    bool is_clock_utc; /* the owner has checked the hardware clock */
    enum sticks sticks;
    bool has_bad_wifi_password; /* then no open network of that name is to be joined */
    bool wants_serial_log, wants_report;
};

/* A line with a mistake counts as not there. Returns false if the file cannot be read. */
bool setup_load(const char *path, struct setup *setup, struct problems *problems);
