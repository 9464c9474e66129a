#include "taking/taking.h"

#include <string.h>

#include "store/settings_merge.h"
#include "store/space.h"
#include "taking/bound_keys.h"

bool taking_has_new_settings(GKeyFile *sources, const char *name, const struct source *source) {
    const struct incoming_settings *settings = &source->settings;
    return settings->fault ||
           (settings->digest && settings->digest != sources_fingerprint(sources, name).settings);
}

char *taking_merge(const struct store *store, GKeyFile *sources, const char *name,
                   const struct source *source, const char *other_stick, struct error *err) {
    const struct incoming_settings *incoming = &source->settings;
    /* Format 1 kept only the digest of what a source last brought. */
    bool is_as_last = incoming->text && !taking_has_new_settings(sources, name, source);
    g_autofree char *present = settings_read_present(store),
                    *last = is_as_last ? g_strdup(incoming->text->str)
                                       : sources_settings(sources, name),
                    *other = other_stick ? sources_settings(sources, other_stick) : NULL;
    char *merged = settings_merge(&(struct merge){incoming, present, last, other}, err);
    if (merged && incoming->text) {
        struct fingerprint print = sources_fingerprint(sources, name);
        print.settings = incoming->digest;
        sources_set_fingerprint(sources, name, print);
        sources_set_settings(sources, name, incoming->text->str);
    }
    return merged;
}

static bool is_card(const char *name) {
    return strcmp(name, FROM_CARD) == 0;
}

static bool commit(struct history *history, struct draft *draft, struct version version,
                   const char *settings, GKeyFile *sources, struct error *err) {
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (!settings_put(draft->content, settings, err) ||
        !history_push(history, transaction, draft, version, sources, err))
        return false;
    transaction_commit(transaction);
    space_regain_reserve(history);
    return true;
}

bool taking_commit(struct history *history, struct draft *draft, const char *name,
                   const struct source *source, const char *settings, GKeyFile *sources,
                   struct error *err) {
    struct version current, version = {0};
    if (!version_read(history->store, history->current, &current, err))
        return false;
    /* A stick's name goes on after its kind. */
    text_format(version.from, sizeof version.from, "%.*s", (int)strcspn(name, " "), name);
    text_format(version.source, sizeof version.source, "%s", name);
    g_autofree char *present = settings_read_present(history->store),
                    *text = bound_keys_follow_pictures(settings ? settings : present, source,
                                                       draft->content, sources, current.source);
    return commit(history, draft, version, text, sources, err);
}

/* The new version has the same changes from the page as the version before, so it is protected if
 * that version is. */
bool taking_commit_settings(struct history *history, const char *name, const struct source *source,
                            const char *settings, GKeyFile *sources, struct error *err) {
    struct version version;
    if (!version_read(history->store, history->current, &version, err))
        return false;
    text_format(version.from, sizeof version.from, "%s",
                is_card(name) ? FROM_CARD_SETTINGS : FROM_STICK_SETTINGS);
    version.restored_from = 0;
    bool are_for_other_pictures =
        source_count_media(source) > 0 && version.source[0] && strcmp(version.source, name) != 0;
    g_autofree char *present = settings_read_present(history->store),
                    *text = are_for_other_pictures ? bound_keys_keep_dates(settings, present)
                                                   : g_strdup(settings);
    g_autoptr(draft_handle) draft = draft_create(history, err);
    return draft && draft_copy_version(draft, history->store, history->current, err) &&
           commit(history, draft, version, text, sources, err);
}

bool taking_save_sources(struct history *history, GKeyFile *sources, struct error *err) {
    g_autoptr(GKeyFile) saved = sources_read(history->store, history->current);
    g_autofree char *before = g_key_file_to_data(saved, NULL, NULL),
                    *after = g_key_file_to_data(sources, NULL, NULL),
                    *folder = version_path(history->store, history->current, NULL);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (strcmp(before, after) != 0 && !sources_write(transaction, folder, sources, err))
        return false;
    transaction_commit(transaction);
    return true;
}
