/* Follows remote.source on a thread of its own: whenever the zip at that link changes, it is
 * delivered. */
#pragma once

#include "remote/request.h"

/* Returns NULL if the set-up names no link. The other functions accept NULL. */
struct follower *follower_start(struct remote *remote);
void follower_stop(struct follower *follower);

/* Sets the member "source" of a status. */
void follower_describe(struct follower *follower, json_object *status);

request_handler follower_check_now;
