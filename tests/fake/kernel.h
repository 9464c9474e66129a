/* Between the fake kernel and the fake libdrm. Calls return 0 or an errno. */
#pragma once

#include "fake.h"

enum {
    FIRST_CONNECTOR = 100,
    FIRST_ENCODER = 200,
    FIRST_CRTC = 300,
    FIRST_PLANE = 400
};

struct fake_file {
    struct fake_device *device; /* NULL when closed */
    int generation;
    bool is_atomic, has_planes, may_set_master;
};

struct fake_file *kernel_file(int fd);
/* NULL, with errno set, if the graphics device has gone. */
struct fake_device *kernel_device(int fd);
struct fake_fb *kernel_find_fb(const struct fake_device *device, uint64_t id);
int kernel_add_fb(struct fake_device *device, struct fake_fb fb, uint32_t *id);
void kernel_remove_fb(struct fake_device *device, struct fake_fb *fb);

/* flips has a bit for each CRTC that a non-blocking commit wants an event from. */
int kernel_commit(int fd, const struct fake_state *next, uint32_t flags, unsigned flips,
                  void *user_data);
int64_t kernel_period_ns(const struct fake_device *device, int crtc);

/* cec.c: the result of a message is reported only to the descriptor that sent it. */
void kernel_forget_cec_result(void);
