/* Time is int64_t nanoseconds, read once by the caller and passed down. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define PLAUSIBLE_WALL_S 1735689600 /* 2025: a clock that has lost power starts long before */
#define NEVER_NS INT64_MAX

/* CLOCK_MONOTONIC, which is also the clock of the kernel's flip events. */
int64_t clock_now_ns(void);

/* The time left until a deadline, for ppoll(). */
struct timespec clock_timeout(int64_t deadline_ns);

/* Sleeps until the deadline, or until fd, which may be -1, is readable. */
void clock_wait(int fd, int64_t deadline_ns);
