/* Sidecars are files that stay off the screen only because another file uses them. They go to the
 * trash with that file. Otherwise a model's texture would start to play as a photo. */
#pragma once

#include "remote/change.h"

/* Call it before a change to the file at path. Returns the inner paths of all files that models
 * use, or an empty array if the change cannot affect them. The caller frees the array. */
GPtrArray *sidecars_of_models(struct change *change, const char *path);

/* Call it after the change. Moves the files in before that nothing uses any more into the trash
 * entry. */
bool sidecars_remove_unused(struct change *change, const GPtrArray *before,
                            const struct trash_entry *entry);

/* The names of the files beside path that belong to it by their names alone, such as a Live Photo's
 * video. The caller frees the array. */
GPtrArray *sidecars_by_name(const char *path);

/* The name of the caption file that belongs to this file and to no other, or NULL. The caller frees
 * it. The file's own sidecars, which may be NULL, do not count as other files. */
char *sidecars_own_caption(const char *path, const GPtrArray *sidecars);

/* As sidecars_by_name(), and the name of the file's own caption too. textures is the result of
 * sidecars_of_models(). */
GPtrArray *sidecars_with_caption(const char *path, const GPtrArray *textures);

/* The name that one of those needs in order to stay with a file that moves. The caller frees it. */
char *sidecars_name_after_move(const char *name, const char *from, const char *to);
