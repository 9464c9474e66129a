#include "base/clock.h"

#include <poll.h>

#include "base/util.h"

int64_t clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

struct timespec clock_timeout(int64_t deadline_ns) {
    int64_t left_ns = deadline_ns - clock_now_ns();
    left_ns = MAX_OF(left_ns, 0);
    return (struct timespec){(time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S)};
}

void clock_wait(int fd, int64_t deadline_ns) {
    struct timespec timeout = clock_timeout(deadline_ns);
    ppoll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, &timeout, NULL);
}
