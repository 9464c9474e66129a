/* Watches files, and reports changes once the copying has paused. */
#pragma once

#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct watch *watch_create(void);
void watch_destroy(struct watch *watch);

/* To replace the set of single paths, call watch_begin(), add each path, and call watch_end(). A
 * path need not exist yet. watch_end() returns whether anything is watched now that was not
 * before. */
void watch_begin(struct watch *watch);
void watch_add(struct watch *watch, const char *path);
void watch_add_folder(struct watch *watch, const char *path); /* any change in the folder counts */
bool watch_end(struct watch *watch);

/* A content folder can have thousands of folders, so another thread walks it. That thread passes
 * the descriptor from watch_share_tree() to watch_tree(), and then closes it. Walk before each
 * listing, and no change is missed: a folder that is too new for the walk is itself reported as a
 * change. */
int watch_share_tree(const struct watch *watch);
void watch_tree(int tree_fd, const char *path, const atomic_bool *stop);
void watch_forget_tree(struct watch *watch);

/* Fill these in before each wait, and pass them to watch_read() after it. */
#define WATCH_POLL_COUNT 3
void watch_describe_poll(const struct watch *watch, struct pollfd fds[WATCH_POLL_COUNT]);
void watch_read(struct watch *watch, const struct pollfd fds[WATCH_POLL_COUNT], int64_t now_ns);

/* watch_take() returns true once for each burst of changes. Call it at the wake time. */
int64_t watch_wake_ns(const struct watch *watch);
bool watch_take(struct watch *watch, int64_t now_ns);

/* Whether a change is waiting for watch_take(), or a file is still open for writing. A file that
 * looks broken meanwhile may only be unfinished. */
bool watch_is_copying(const struct watch *watch);

/* Forgets the changes so far. This is for a reload that the owner has asked for. */
void watch_settle(struct watch *watch);
