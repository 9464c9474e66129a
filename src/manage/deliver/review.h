/* Finding what of a stick will not play, and why, while its owner is still at the screen. */
#pragma once

#include "base/problems.h"
#include "store/source.h"
#include "store/store.h"

/* Before anything is copied: whether a picture or a model of it loads, in a folder that can still
 * play. If not, err gives the first cause. */
bool review_is_playable(const struct source *stick, struct error *err);

/* Afterwards: the problems of the version that it has become. It decodes the first few files, and
 * those that are new to the board, for as long as an owner would wait. kmspin finds the rest as it
 * plays. */
void review_version(const struct store *store, int number, const struct source *stick,
                    struct problems *problems);

/* The problem's text, with the folder named as it is on the stick. The caller frees it. */
char *review_describe(const struct problem *problem, const char *folder);
