/* What a client adds to the player's status. The player does not read these itself, as a sensor or
 * a disk can be too slow to read between two frames. */
#pragma once

#include "control/json.h"

/* Sets "temperature_c" if the board has a sensor, and "system" on an SD card image. */
void board_facts_add(json_object *status);
