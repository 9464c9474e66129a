/* Finds which of a stick's files will not play, and why, while the owner is still at the screen. */
#pragma once

#include "base/problems.h"
#include "store/source.h"
#include "store/store.h"

/* Call this before anything is copied. It returns whether at least one picture or model loads, in a
 * folder that can still play. If not, err gives the first cause. */
bool review_is_playable(const struct source *stick, struct error *err);

/* Finds the problems of the version that was made from the stick. It decodes the first few files,
 * and the files that are new to the board, for up to 20 seconds. kmspin finds any other problems as
 * it plays. */
void review_version(const struct store *store, int number, const struct source *stick,
                    struct problems *problems);

/* The problem's text, with the folder named as it is on the stick. The caller frees it. */
char *review_describe(const struct problem *problem, const char *folder);
