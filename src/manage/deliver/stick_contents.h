/* What there is to take on a stick, and whether it may be taken. */
#pragma once

#include "settings/setup.h"
#include "store/source.h"

/* Opens its kmspin folder or, if that has no pictures of its own, the backup that lies in it or
 * beside it. top is where the stick is mounted. It checks the password, if one is needed. A
 * backup that is passed over is added to problems. */
struct source *stick_contents_open(const char *top, const struct setup *setup,
                                   struct problems *problems, struct error *err);
