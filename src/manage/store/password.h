/* The owner's one password. */
#pragma once

#include "base/util.h"

/* Compares in constant time. It makes no difference how an accent is encoded. */
bool password_matches(const char *typed, const char *password);
