/* Watches the player of a new system. */
#pragma once

#include "update/state.h"

#define TRIAL_TOPIC "update" /* of the message on the screen */

/* Returns NULL once one process of the player has run properly for steady_s without a break. After
 * patience_s, it returns what is wrong. needs is as abilities.h says. */
const char *trial_run(json_object *needs, int steady_s, int patience_s);
