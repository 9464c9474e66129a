/* Which assets are on the GPU, and uploading them between frames. Only library.c uses it. */
#pragma once

#include "assets/record.h"

/* Takes a newly imported asset. The entry gets it once it is on the GPU, or at once if the budget
 * does not allow it there yet. */
void residency_receive(struct library *library, struct record *record, struct asset *asset);

/* Does the uploads that are due. */
void residency_run(struct library *library);
int64_t residency_wake_ns(const struct library *library);

/* Frees an asset and its copy on the GPU, and sets *asset to NULL. */
void residency_free_asset(struct library *library, struct asset **asset);
