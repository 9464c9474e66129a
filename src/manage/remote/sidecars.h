/* Files that are off the screen only because another file uses them. They go to the trash with that
 * file, or a raw texture would start to play as a photo. */
#pragma once

#include "remote/change.h"

/* Before a change to the file at path: the paths, from the top, of the files that models use. It is
 * empty if this file can have no bearing on that. The caller frees the array. */
GPtrArray *sidecars_of_models(struct change *change, const char *path);

/* Afterwards: moves those that nothing uses any more into the trash entry. */
bool sidecars_remove_unused(struct change *change, const GPtrArray *before,
                            const struct trash_entry *entry);

/* The names of the files beside path that belong to it by their names alone, such as a Live Photo's
 * video. The caller frees the array. */
GPtrArray *sidecars_by_name(const char *path);
