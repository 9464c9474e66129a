/* One look at a link. follower.c decides when. */
#pragma once

#include "remote/link/download.h"
#include "remote/remote.h"

struct look {
    const struct remote *remote;
    struct download download; /* with its link, stop and doubts_dates */
    bool is_again;            /* the file is to be taken even if it has not changed */
    /* These are kept from one look to the next. */
    char refusal[ERROR_TEXT_SIZE]; /* what is wrong with the server's file */
    struct validators validators;
    bool wants_restart;
};

/* Each returns false if another try may help. */
typedef bool link_looker(struct look *look, struct error *err);
link_looker content_link_look, update_link_look;
