/* Noticing that files have changed, once the copying has paused. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct watch *watch_create(void);
void watch_destroy(struct watch *watch);

/* Replaces the set: begin, add each path, end. A path may be a file, a folder, or not there yet. */
void watch_begin(struct watch *watch);
void watch_add(struct watch *watch, const char *path);
void watch_add_folder(struct watch *watch, const char *path); /* quicker, for a known folder */
void watch_end(struct watch *watch);

/* Call watch_read() when the descriptor is readable. */
int watch_fd(const struct watch *watch);
void watch_read(struct watch *watch, int64_t now_ns);

/* Call watch_note_change() when this has POLLPRI: a file system has been mounted or unmounted,
 * which changes what lies behind a path with no event for any file. */
int watch_mounts_fd(const struct watch *watch);
void watch_note_change(struct watch *watch, int64_t now_ns);

/* watch_take() returns true once for each burst of changes, from the wake time on. */
int64_t watch_wake_ns(const struct watch *watch);
bool watch_take(struct watch *watch, int64_t now_ns);
