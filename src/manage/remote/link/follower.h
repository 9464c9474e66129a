/* Follows remote.source and remote.updates, each on a thread of its own. */
#pragma once

#include "remote/request.h"

void followers_start(struct remote *remote);
void followers_stop(struct remote *remote);

/* Sets the members "source" and "updates" of a status, for the links that the set-up names. */
void followers_describe(const struct remote *remote, json_object *status);

request_handler follower_check_source, follower_check_updates;
