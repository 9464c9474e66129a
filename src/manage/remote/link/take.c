#include "remote/link/take.h"

#include <errno.h>

#include "store/intake.h"
#include "store/opening.h"
#include "store/pool.h"
#include "store/restore.h"
#include "store/settings_merge.h"
#include "taking/bound_keys.h"
#include "taking/review.h"
#include "taking/taking.h"

static bool blame_zip(struct error *err) {
    if (!error_is_temporary(err))
        err->code = EBADMSG;
    return false;
}

static bool commit_in_place(struct history *history, struct source *zip, struct draft *draft,
                            GKeyFile *record, struct error *err) {
    g_autofree char *before = g_key_file_to_data(record, NULL, NULL),
                    *merged = taking_merge(history->store, record, FROM_LINK, zip, NULL, err);
    if (!merged)
        return blame_zip(err);
    g_autofree char *settings =
        bound_keys_follow_pictures(merged, zip, draft->content, record, FROM_LINK);
    if (restore_link_in_place(history, zip, draft, settings, err))
        return true;
    g_key_file_load_from_data(record, before, (gsize)-1, G_KEY_FILE_NONE, NULL);
    return false;
}

/* Nobody stands at the screen to read about a mistake, so settings with a mistake refuse the whole
 * zip. */
static bool commit(const struct store *store, struct source *zip, struct draft *draft,
                   GKeyFile *record, struct error *err) {
    g_autoptr(history_handle) history = history_open(store, err);
    if (!history)
        return false;
    if (store->is_in_place)
        return commit_in_place(history, zip, draft, record, err);
    g_autoptr(GKeyFile) sources = sources_read(store, history->current);
    g_autofree char *settings = taking_merge(store, sources, FROM_LINK, zip, NULL, err);
    return settings ? taking_commit(history, draft, FROM_LINK, zip, settings, sources, err)
                    : blame_zip(err);
}

static bool is_playable(const struct draft *draft, struct error *err) {
    g_autoptr(source_handle) unpacked = source_open_folder(draft->content, err);
    return unpacked && (review_is_playable(unpacked, err) || blame_zip(err));
}

bool take_zip(const struct store *store, const char *path, GKeyFile *record, struct error *err) {
    g_autoptr(source_handle) zip = source_open_zip(path, err);
    if (!zip) {
        error_set(
            err,
            "it is not a whole zip of at most 10,000 files; the link must lead straight to the "
            "zip, and not to a web page");
        return blame_zip(err);
    }
    struct draft *draft = history_start_draft(store, err);
    bool ok = draft && intake_copy(&(struct intake){store, zip, draft, NULL}, err) &&
              is_playable(draft, err) && commit(store, zip, draft, record, err);
    draft_discard(draft);
    if (!ok)
        pool_collect(store);
    return ok;
}
