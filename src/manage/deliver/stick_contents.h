/* What there is to take on a stick, and whether it may be taken. */
#pragma once

#include "settings/setup.h"
#include "store/source.h"

/* Opens the stick's kmspin folder. If that folder has no pictures of its own, it opens the backup
 * that lies in or beside the folder. top is where the stick is mounted. The password is checked, if
 * one is needed. A backup that is ignored is added to problems. */
struct source *stick_contents_open(const char *top, const struct setup *setup,
                                   struct problems *problems, struct error *err);
