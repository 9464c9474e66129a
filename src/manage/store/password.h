/* The owner's one password. */
#pragma once

#include "base/util.h"

/* In constant time, and however an accent is encoded. */
bool password_matches(const char *typed, const char *password);
