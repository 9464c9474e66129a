/* What there is to take on a stick, and whether it may be taken. */
#pragma once

#include "settings/setup.h"
#include "store/source.h"

/* Checks the stick's password, if one is needed. top is where the stick is mounted. */
bool stick_is_allowed(const char *top, const struct setup *setup, struct error *err);

/* Opens the stick's kmspin folder. If that folder has no pictures of its own, it opens the backup
 * that lies in or beside the folder. It refuses a stick that is not allowed. If there is neither a
 * folder nor a backup, err->code is ENODATA. A backup that is ignored is added to problems. */
struct source *stick_contents_open(const char *top, const struct setup *setup,
                                   struct problems *problems, struct error *err);
