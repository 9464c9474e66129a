/* One change that a request makes to the current version. Changes go one at a time, and each is
 * made whole or not at all. A function here that returns false has replied. */
#pragma once

#include "remote/content.h"
#include "store/trash.h"

struct change {
    struct request *request;
    struct history *history;
    struct transaction *transaction;
    struct draft *draft;
    char *top; /* the content folder */
    int undo;  /* the trash entry that takes it back, or 0 */
    struct error err;
};

/* The handler of a request that changes something. path is the absolute path of the route's target.
 */
typedef void change_handler(struct change *change, const char *path);

/* Waits for the history's lock. Whatever was read from the content before this may be out of date.
 */
struct change *change_begin(struct request *request);
/* Takes back all that has not been committed. */
void change_end(struct change *change);
typedef struct change change_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(change_handle, change_end)

/* Replies with change->err, unless ok. Returns ok. */
bool change_check(struct change *change, bool ok);

/* Call it before the first write, once nothing is left to refuse. */
bool change_start(struct change *change);

/* Replies with the status, and the number to undo if there is one. */
void change_commit(struct change *change, unsigned status);

/* Refuses if a file that arrives at inner would play without the dates that were above it: because
 * its show has gone, or now has no last day. The request may waive the second with ?dates=any. */
bool change_keeps_dates(struct change *change, const char *inner, struct dates_above before);

/* Before a file of a new name arrives, this keeps it from taking another file's caption. */
bool change_protect_captions(struct change *change, const char *path);

/* Starts the trash entry that undoes this change. The caller frees it. */
struct trash_entry *change_add_trash(struct change *change, const char *inner, bool is_replaced);

/* inner is the path from the top. */
bool change_move_to_trash(struct change *change, const struct trash_entry *entry,
                          const char *inner);

/* Writes a small file. With is_undoable, a file that it replaces goes to the trash. */
bool change_write(struct change *change, const char *path, const GString *text, bool is_undoable);

/* After a file has come or gone, this updates its line in the folder's order, if it can. */
void change_update_order(struct change *change, const char *path);
