/* What a system can do on this board. A new system has to be able to do all that the old system
 * could do when it installed the update. */
#pragma once

#include "update/state.h"

/* Sets a flag in needs for each ability. During a boot, it first waits for the page and the
 * network, if setup.conf asks for them. */
void abilities_note(json_object *needs);

/* Returns NULL, or which needed ability is lacking, in words. status is the player's. Without
 * needs, only a graphics device is needed. */
const char *abilities_find_lack(json_object *needs, json_object *status);

/* Whether something outside the board, such as a router, may be to blame for this lack. */
bool abilities_may_be_outside_fault(const char *lack);
