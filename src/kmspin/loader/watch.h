/* Noticing that files have changed, once the copying has paused. */
#pragma once

#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct watch *watch_create(void);
void watch_destroy(struct watch *watch);

/* Replaces the set of single paths: begin, add each, end. A path need not be there yet. watch_end()
 * returns whether anything is watched now that was not before. */
void watch_begin(struct watch *watch);
void watch_add(struct watch *watch, const char *path);
void watch_add_folder(struct watch *watch, const char *path); /* whatever happens in it */
bool watch_end(struct watch *watch);

/* A content folder can have thousands of folders, so another thread walks it: it passes the result
 * of watch_share_tree() to watch_tree(), and then closes it. Do that before each listing, and
 * nothing can fall between the two: a folder that is too new for the walk is itself a change. */
int watch_share_tree(const struct watch *watch);
void watch_tree(int tree_fd, const char *path, const atomic_bool *stop);
void watch_forget_tree(struct watch *watch);

/* Fill these in before each wait, and pass them to watch_read() after it. */
#define WATCH_POLL_COUNT 3
void watch_describe_poll(const struct watch *watch, struct pollfd fds[WATCH_POLL_COUNT]);
void watch_read(struct watch *watch, const struct pollfd fds[WATCH_POLL_COUNT], int64_t now_ns);

void watch_note_change(struct watch *watch, int64_t now_ns);

/* watch_take() returns true once for each burst of changes. Call it at the wake time. */
int64_t watch_wake_ns(const struct watch *watch);
bool watch_take(struct watch *watch, int64_t now_ns);

/* Whether a change is still to be taken, or a file is still open for writing. A file that looks
 * broken meanwhile may only be unfinished. */
bool watch_is_copying(const struct watch *watch);

/* For a reload that the owner has asked for: forgets the changes so far. */
void watch_settle(struct watch *watch);
