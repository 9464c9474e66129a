#include "remote/link/take.h"

#include <errno.h>

#include "store/ini_editor.h"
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

struct job {
    const struct store *store;
    struct source *zip;
    struct draft *draft;
    bool takes_all_keys;
};

/* Nobody stands at the screen to read about a mistake, so settings with a mistake refuse the whole
 * zip. */
static char *merge(const struct job *job, GKeyFile *sources, struct error *err) {
    g_autofree char *merged = taking_merge(job->store, sources, FROM_LINK, job->zip, NULL, err);
    if (!merged) {
        blame_zip(err);
        return NULL;
    }
    const GString *own = job->takes_all_keys ? job->zip->settings.text : NULL;
    g_autoptr(GHashTable) keys = ini_editor_values(own ? own->str : "");
    /* Empty settings would leave no file, which a player that was started with -c needs. */
    return ini_editor_set_all(merged[0] ? merged : "\n", keys);
}

static bool commit_in_place(const struct job *job, struct history *history, GKeyFile *record,
                            struct error *err) {
    g_autofree char *before = g_key_file_to_data(record, NULL, NULL),
                    *merged = merge(job, record, err);
    if (!merged)
        return false;
    g_autofree char *settings =
        bound_keys_follow_pictures(merged, job->zip, job->draft->content, record, FROM_LINK);
    if (restore_link_in_place(history, job->zip, job->draft, settings, err))
        return true;
    g_key_file_load_from_data(record, before, (gsize)-1, G_KEY_FILE_NONE, NULL);
    return false;
}

static bool commit(const struct job *job, GKeyFile *record, struct error *err) {
    g_autoptr(history_handle) history = history_open(job->store, err);
    if (!history)
        return false;
    if (job->store->is_in_place)
        return commit_in_place(job, history, record, err);
    g_autoptr(GKeyFile) sources = sources_read(job->store, history->current);
    g_autofree char *settings = merge(job, sources, err);
    return settings &&
           taking_commit(history, job->draft, FROM_LINK, job->zip, settings, sources, err);
}

static bool is_playable(const struct draft *draft, struct error *err) {
    g_autoptr(source_handle) unpacked = source_open_folder(draft->content, err);
    return unpacked && (review_is_playable(unpacked, err) || blame_zip(err));
}

bool take_zip(const struct store *store, const char *path, GKeyFile *record, bool takes_all_keys,
              struct error *err) {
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
              is_playable(draft, err) &&
              commit(&(struct job){store, zip, draft, takes_all_keys}, record, err);
    draft_discard(draft);
    if (!ok)
        pool_collect(store);
    return ok;
}
