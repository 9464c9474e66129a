/* What the board remembers about its systems, as JSON on the data partition.
 *
 * A release is a JSON object that describes one system: its "id", "board", "firmware", "version",
 * the time at which it was "built", the date of its "packages", and its kernel's "arguments" and
 * "more_arguments". The state has these members, each of which may be absent:
 *
 *   current  the release of the update that has proven itself; without it, the factory system runs
 *   next     the release of the update that waits for its trial, with what it "needs" to be able to
 *            do, how many "tries" it has been given, and the boot that it was last "chosen_in"
 *   failed   the ids of the updates that have failed, as keys
 *   last     how the last update went, for the status */
#pragma once

#include "control/auto_json.h"

struct state {
    json_object *running; /* the release of this system */
    json_object *json;
    char *saved; /* the text that is on the disk */
    int lock_fd;
};

/* Takes a lock. Unless it may wait for that lock, it fails with EBUSY. */
struct state *state_open(bool may_wait, struct error *err);
void state_close(struct state *state);
typedef struct state state_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(state_handle, state_close)

/* Writes nothing if nothing has changed. */
bool state_save(struct state *state, struct error *err);

/* Returns NULL if the member is absent. */
json_object *state_get(const struct state *state, const char *member);
/* With NULL for a release, it removes the member. */
void state_set(struct state *state, const char *member, json_object *release);

/* Sets "last", and logs it. outcome is "waiting", "trial", "installed" or "failed". The text
 * continues a sentence that starts by naming the update. */
void state_note(struct state *state, json_object *release, const char *outcome, const char *format,
                ...) PRINTF_LIKE(4, 5);

/* Gives up the update, which is then taken again only by hand. */
void state_fail(struct state *state, json_object *release, const char *why);
bool state_has_failed(const struct state *state, json_object *release);

/* Makes the running system the current system. */
void state_adopt_running(struct state *state);

/* Counts one more try of the next system. */
void state_add_try(struct state *state);
bool state_is_try_from_this_boot(const struct state *state);

/* NULL has an empty id, and is the same as no release. */
const char *release_id(json_object *release);
bool release_is_same(json_object *one, json_object *other);
bool release_is_older(json_object *one, json_object *other);
