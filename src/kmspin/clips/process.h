/* A run of kmspin-video that takes an order and sends news. None of these calls waits for it. */
#pragma once

#include <sys/types.h>

#include "flat/clip.h"

/* A zeroed struct is no process. */
struct process {
    pid_t pid;
    int control_fd, sound_fd;
};

/* ring_fd is borrowed, and is -1 for a conversion. */
bool process_start(struct process *process, const char *command, const struct clip_order *order,
                   int ring_fd, struct error *err);

enum process_event {
    PROCESS_QUIET,
    PROCESS_NEWS,
    PROCESS_DONE,
    PROCESS_FAILED, /* it has said why */
    PROCESS_DIED,
};

/* After the last three events there is no process any more, and after the last two err says why. */
enum process_event process_read(struct process *process, struct clip_news *news, struct error *err);

/* Reads a struct error that the sound's process has sent, if there is one. */
bool process_read_sound_error(const struct process *process, struct error *err);

void process_stop(struct process *process);

/* Collects the processes that were stopped and have ended since. Returns whether any remain. */
bool processes_reap(void);
