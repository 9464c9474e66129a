/* One change that a request makes to the current version. Changes run one at a time, and each is
 * made completely or not at all. A function here that returns false or NULL has already replied
 * with the error. */
#pragma once

#include "remote/content.h"
#include "store/trash.h"

struct change {
    struct request *request;
    struct history *history;
    struct transaction *transaction;
    struct draft *draft;
    char *top; /* the content folder */
    int undo;  /* the number of the trash entry that undoes the change, or 0 */
    struct error err;
};

/* The handler of a request that changes something. path is the absolute path of the route's target.
 */
typedef void change_handler(struct change *change, const char *path);

/* Waits for the history's lock. Whatever was read from the content before this may be out of date.
 */
struct change *change_begin(struct request *request);
/* Rolls back whatever has not been committed, and releases the lock. */
void change_end(struct change *change);
typedef struct change change_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(change_handle, change_end)

/* Replies with change->err, unless ok. Returns ok. */
bool change_check(struct change *change, bool ok);

/* On an image, this marks the current version as edited, so that it is never removed to free space.
 * Call it before the first write, and after every check that may refuse the request. */
bool change_start(struct change *change);

/* Commits, and replies with this HTTP status and with the undo number if there is one. */
void change_commit(struct change *change, unsigned status);

/* Refuses if a file that arrives at inner would play without the dates that its folders had before:
 * either its show has gone, or the show no longer has a last day. With ?dates=any, a request
 * accepts the lack of a last day. */
bool change_keeps_dates(struct change *change, const char *inner, struct dates_above before);

/* Before a file of a new name arrives, this keeps it from taking another file's caption. */
bool change_protect_captions(struct change *change, const char *path);

/* Starts the trash entry that undoes this change. The caller frees it. */
struct trash_entry *change_add_trash(struct change *change, const char *inner, bool is_replaced);

/* inner is relative to the content folder. */
bool change_move_to_trash(struct change *change, const struct trash_entry *entry,
                          const char *inner);

/* Calls change_start(), and writes a small file. With is_undoable, a file that it replaces goes to
 * the trash. */
bool change_put_text(struct change *change, const char *path, const GString *text,
                     bool is_undoable);
