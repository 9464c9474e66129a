/* Calling the owner's uptime monitor for as long as the screen works as it should. */
#pragma once

#include "remote/remote.h"

/* Start with all fields zero. */
struct heartbeat {
    int64_t due_ns;
    double frames; /* the total of all displays at the last check */
    bool has_failed;
    /* The digest of the content, and a hash of the files' stamps when it was made. */
    uint64_t digest, digest_for;
};

/* Checks the player and calls the link, if that is due. It may block for 20 s. The link is a
 * secret, so it is never logged. */
void heartbeat_run(struct heartbeat *heartbeat, struct remote *remote, int64_t now_ns);
