/* What kmspin-video can be asked to do. Each command has a file of its own. */
#pragma once

#include "files/import_run.h"
#include "flat/clip.h"

/* Returns the exit status. */
int video_probe(const char *root);

/* Makes the picture of a clip's first frame, which also says how the clip is to be played. */
import_fn video_import_face;

/* Returns only after a failure, or once kmspin has closed the socket. */
bool video_play(const struct clip_order *order, struct error *err);

bool video_convert(const struct clip_order *order, struct error *err);
