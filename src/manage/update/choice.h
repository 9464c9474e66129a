/* Tells the board's firmware which system to start. board/image/init-update.sh reads the same
 * files. */
#pragma once

#include "update/state.h"

/* On the KMSPIN drive, this folder holds each update's kernel in a folder named by its id. */
#define KERNELS "systems"

/* Makes the firmware start the state's next system once, and its current system after that. It
 * writes only what differs, so it also finishes a change that a power cut interrupted. */
bool choice_apply(const struct state *state, struct error *err);

/* Removes the files of all systems but the state's current and next systems. */
bool choice_remove_others(const struct state *state, struct error *err);
