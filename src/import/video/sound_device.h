/* Chooses and opens the ALSA device. */
#pragma once

#include <alsa/asoundlib.h>

#include "base/error.h"

/* Opens the HDMI port that has a display on it or, if there is none, ALSA's default device. It
 * takes the samples of sound_track.h. Returns NULL on failure. */
snd_pcm_t *sound_device_open(struct error *err);
