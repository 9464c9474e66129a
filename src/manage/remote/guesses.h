/* The former names, for tests/unit/test_messages.c. */
#pragma once

#include "remote/rate_limit.h"

#define guesses rate_limit
#define guesses_wait_s rate_limit_wait_s
#define guesses_count rate_limit_record
