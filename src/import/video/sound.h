/* Plays a clip's sound in a process of its own, so that nothing about the sound can hold the
 * picture up. That process follows kmspin's cues, and keeps to the monotonic clock as the picture
 * does. */
#pragma once

#include "flat/clip.h"

/* Call it before any file is opened or any thread is started. The process opens nothing until its
 * first cue, and ends with this process. */
void sound_start(const struct clip_order *order);
