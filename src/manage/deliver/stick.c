#include "deliver/stick.h"

#include <errno.h>
#include <string.h>

#include "base/log.h"
#include "control/client.h"
#include "deliver/progress.h"
#include "deliver/stick_contents.h"
#include "deliver/updates.h"
#include "store/card_copies.h"
#include "store/intake.h"
#include "store/opening.h"
#include "store/pool.h"
#include "store/restore.h"
#include "store/settings_merge.h"
#include "store/space.h"
#include "taking/review.h"
#include "taking/taking.h"

#define TOPIC "stick"
#define UPDATE_TOPIC TOPIC "-update"
#define PULLED_OUT "it was pulled out too soon, or cannot be read; plug it in again"
#define SHOWN_S 30
#define WORKING_S 600 /* or until the next message */
/* Checking this few files is so quick that nobody could read a message about it. */
#define FILES_CHECKED_AT_ONCE 5
#define PROBLEMS_SHOWN 3
#define STICKS "sticks" /* the group in the sources file that names the last stick */

enum outcome {
    OUTCOME_REFUSED,
    OUTCOME_LEFT_IN,
    OUTCOME_SHOWING_ALREADY,
    OUTCOME_NEW_SETTINGS,
    OUTCOME_NEW_SHOW,
    OUTCOME_RESTORED,
};

struct job {
    const struct store *store;
    struct source *source;
    char name[32]; /* in the sources */
    enum stick_arrival arrival;
    bool may_be_left_in;
    int version; /* the version that was made from the stick */
    struct problems problems;
};

/* ---- Whether it was plugged in, or left in ---- */

static char *sightings_folder(const struct store *store) {
    return g_build_filename(store->folder, "sticks-seen", NULL);
}

void stick_forget_sightings(const struct store *store) {
    g_autofree char *folder = sightings_folder(store);
    durable_remove_all(folder);
}

/* Returns whether this is the first time since the boot that the stick has been seen. The note need
 * not survive a power cut. */
static bool note_sighting(const struct store *store, const char *name) {
    g_autofree char *folder = sightings_folder(store), *path = g_build_filename(folder, name, NULL);
    bool is_first = !g_file_test(path, G_FILE_TEST_EXISTS);
    g_mkdir_with_parents(folder, 0755);
    g_file_set_contents_full(path, "", 0, G_FILE_SET_CONTENTS_NONE, 0644, NULL);
    return is_first;
}

/* The stick is read whole only if its time stamps or samples have changed. */
static bool compare_media(struct source *source, struct fingerprint last, bool *is_same,
                          struct error *err) {
    *is_same = false;
    if (!source_glance(source, err))
        return false;
    struct fingerprint now = source_fingerprint(source);
    if (now.listing != last.listing)
        return true;
    if (now.glance != last.glance && !source_read_all(source, err))
        return false;
    *is_same =
        !now.listing || now.glance == last.glance || source_fingerprint(source).bytes == last.bytes;
    return true;
}

static void note_media(GKeyFile *sources, const struct job *job) {
    struct fingerprint last = sources_fingerprint(sources, job->name),
                       now = source_fingerprint(job->source);
    now.settings = job->source->backup ? now.settings : last.settings;
    now.bytes = now.bytes ? now.bytes : last.bytes;
    sources_set_fingerprint(sources, job->name, now);
}

static bool is_last_stick(const struct job *job, GKeyFile *sources) {
    g_autofree char *last = g_key_file_get_string(sources, STICKS, "last", NULL);
    return g_strcmp0(last, job->name) == 0;
}

/* A single stick that is not the last one delivered was swapped in while the board was off, so it
 * counts as plugged in. A store that has just been migrated does not know which stick was the last.
 */
static bool may_be_left_in(const struct job *job, GKeyFile *sources) {
    return note_sighting(job->store, job->name) && job->arrival != STICK_LATE &&
           (job->arrival == STICK_AMONG_OTHERS || is_last_stick(job, sources) ||
            !g_key_file_has_group(sources, STICKS));
}

static bool is_showing(const struct job *job, GKeyFile *sources, int number) {
    struct version current;
    return is_last_stick(job, sources) &&
           version_read(job->store, number, &current, &(struct error){0}) && !current.is_edited &&
           strcmp(current.from, job->source->backup ? FROM_BACKUP : FROM_STICK) == 0;
}

/* ---- Taking it ---- */

static char *merge(const struct job *job, GKeyFile *sources, struct error *err) {
    g_autofree char *last = g_key_file_get_string(sources, STICKS, "last", NULL);
    char *settings = taking_merge(job->store, sources, job->name, job->source,
                                  g_strcmp0(last, job->name) == 0 ? NULL : last, err);
    g_key_file_set_string(sources, STICKS, "last", job->name);
    return settings;
}

static enum outcome take_settings(struct job *job, struct error *err) {
    g_autoptr(history_handle) history = history_open(job->store, err);
    g_autoptr(GKeyFile) sources = history ? sources_read(job->store, history->current) : NULL;
    g_autofree char *settings = history ? merge(job, sources, err) : NULL;
    if (!settings)
        return OUTCOME_REFUSED;
    g_autofree char *present = settings_read_present(job->store);
    note_media(sources, job);
    if (strcmp(settings, present) == 0)
        return taking_save_sources(history, sources, err) ? OUTCOME_SHOWING_ALREADY
                                                          : OUTCOME_REFUSED;
    return taking_commit_settings(history, job->name, job->source, settings, sources, err)
               ? OUTCOME_NEW_SETTINGS
               : OUTCOME_REFUSED;
}

/* If the settings have a mistake, the pictures are taken without them, unless the settings may give
 * the pictures a last day. */
static bool can_do_without_settings(const struct job *job, struct error *why) {
    return !settings_may_date_media(&job->source->settings) ||
           error_prefix(why, "its settings have a mistake, and may set the pictures' last day");
}

static bool check(const struct job *job, GKeyFile *sources, struct error *err) {
    if (job->source->backup)
        return restore_check_backup(job->source, err);
    g_autofree char *trial = merge(job, sources, err);
    return (trial || can_do_without_settings(job, err)) && review_is_playable(job->source, err);
}

static bool commit_backup(struct job *job, struct history *history, struct draft *draft,
                          GKeyFile *sources, struct error *err) {
    g_key_file_set_string(sources, STICKS, "last", job->name);
    if (!restore_backup(history, job->source, draft, sources, err))
        return false;
    space_regain_reserve(history);
    return true;
}

static bool commit_folder(struct job *job, struct history *history, struct draft *draft,
                          GKeyFile *sources, struct error *err) {
    g_autofree char *settings = merge(job, sources, err);
    if (!settings && !can_do_without_settings(job, err))
        return false;
    if (!settings)
        problems_add(&job->problems, ABOUT(PROBLEM_SETTING, ""),
                     "The stick's settings were not taken: %s", err->text);
    return taking_commit(history, draft, job->name, job->source, settings, sources, err);
}

static bool commit(struct job *job, struct draft *draft, struct error *err) {
    g_autoptr(history_handle) history = history_open(job->store, err);
    if (!history)
        return false;
    g_autoptr(GKeyFile) sources = sources_read(job->store, history->current);
    note_media(sources, job);
    bool ok = job->source->backup ? commit_backup(job, history, draft, sources, err)
                                  : commit_folder(job, history, draft, sources, err);
    job->version = history->current;
    return ok;
}

/* The page can go on working while the stick is copied. */
static enum outcome take_all(struct job *job, GKeyFile *sources, struct error *err) {
    struct progress progress =
        progress_start(TOPIC, "Copying the USB stick; leave it in", job->source);
    const struct progress_listener listener = {progress_add, &progress};
    struct draft *draft = check(job, sources, err) ? history_start_draft(job->store, err) : NULL;
    bool ok = draft &&
              intake_copy(&(struct intake){job->store, job->source, draft, &listener}, err) &&
              commit(job, draft, err);
    draft_discard(draft);
    if (draft && !ok)
        pool_collect(job->store);
    return !ok ? OUTCOME_REFUSED : job->source->backup ? OUTCOME_RESTORED : OUTCOME_NEW_SHOW;
}

/* Saves only the stick's fingerprint, so that the stick need not be read whole next time. */
static enum outcome leave_alone(const struct job *job, enum outcome outcome) {
    struct error ignored;
    g_autoptr(history_handle) history = history_open(job->store, &ignored);
    g_autoptr(GKeyFile) sources = history ? sources_read(job->store, history->current) : NULL;
    if (history) {
        note_media(sources, job);
        taking_save_sources(history, sources, &ignored);
    }
    return outcome;
}

static enum outcome take(struct job *job, struct error *err) {
    struct history *history = history_open(job->store, err);
    if (!history)
        return OUTCOME_REFUSED;
    g_autoptr(GKeyFile) sources = sources_read(job->store, history->current);
    bool is_current = is_showing(job, sources, history->current), is_same;
    history_close(history);
    job->may_be_left_in = may_be_left_in(job, sources);

    struct source *source = job->source;
    struct fingerprint last = sources_fingerprint(sources, job->name);
    if (!compare_media(source, last, &is_same, err))
        return OUTCOME_REFUSED;
    bool has_new_settings = source->backup ? source->settings.digest != last.settings
                                           : taking_has_new_settings(sources, job->name, source);
    if (is_same && !has_new_settings && (is_current || job->may_be_left_in))
        return leave_alone(job, is_current ? OUTCOME_SHOWING_ALREADY : OUTCOME_LEFT_IN);
    bool wants_pictures =
        source_count_media(source) > 0 && !(is_same && (is_current || job->may_be_left_in));
    return source->backup || wants_pictures ? take_all(job, sources, err) : take_settings(job, err);
}

/* ---- Telling the owner ---- */

static const char *words_for(enum outcome outcome) {
    static const char *const words[] = {
        [OUTCOME_LEFT_IN] = "Nothing on the USB stick has changed since it was last copied",
        [OUTCOME_SHOWING_ALREADY] = "Nothing on the USB stick has changed since it was last copied",
        [OUTCOME_NEW_SETTINGS] = "The USB stick had new settings, and no new pictures",
        [OUTCOME_NEW_SHOW] = "The new show is on the board",
        [OUTCOME_RESTORED] = "The backup is restored"};
    return words[outcome];
}

/* The first problem goes into the main message, and each further problem gets its own message. */
static void tell_problems(const struct job *job, enum outcome outcome) {
    const struct problems *problems = &job->problems;
    g_autofree char *folder = version_path(job->store, job->version, VERSION_CONTENT);
    for (int i = problems->count; i-- > 0;) {
        g_autofree char *text = review_describe(&problems->all[i], folder),
                        *topic = g_strdup_printf(TOPIC "-%d", i);
        log_warn("%s", text);
        if (i == 0)
            control_show("warn", TOPIC, 2 * SHOWN_S,
                         "%s, with %d problem%s. The stick can come out. %s", words_for(outcome),
                         problems->count, problems->count > 1 ? "s" : "", text);
        else if (i < PROBLEMS_SHOWN)
            control_show("warn", topic, 2 * SHOWN_S, "%s", text);
    }
}

static void tell_success(struct job *job, enum outcome outcome) {
    log_info("%s", words_for(outcome));
    if (outcome >= OUTCOME_NEW_SHOW) {
        if (job->source->files->len > FILES_CHECKED_AT_ONCE)
            control_show("say", TOPIC, WORKING_S,
                         "The USB stick is copied. Its files are being checked");
        review_version(job->store, job->version, job->source, &job->problems);
    }
    if (job->problems.count > 0 && (outcome >= OUTCOME_NEW_SETTINGS || !job->may_be_left_in))
        tell_problems(job, outcome);
    else
        control_show("say", TOPIC, SHOWN_S, "%s. %s", words_for(outcome),
                     outcome == OUTCOME_LEFT_IN ? "To show it again, pull it out and plug it in."
                                                : "The stick can come out.");
}

static void tell_refusal(const char *top, const struct error *err) {
    bool is_gone = (err->code == EBADMSG || err->code == EIO || err->code == ENOENT) &&
                   strstr(err->text, top) && strstr(err->text, "cannot read");
    control_show("warn", TOPIC, SHOWN_S, "The USB stick was not taken: %s. The show is as it was.",
                 is_gone ? PULLED_OUT : space_explain(err));
}

bool stick_deliver(const struct store *store, const struct setup *setup, struct stick stick,
                   struct error *err) {
    if (!setup->password[0] || setup->sticks == STICKS_OFF)
        return true;
    for (int i = 1; i < PROBLEMS_SHOWN; i++) { /* clear the messages about the previous stick */
        g_autofree char *topic = g_strdup_printf(TOPIC "-%d", i);
        control_show("say", topic, 1, "%s", "");
    }
    control_show("say", UPDATE_TOPIC, 1, "%s", "");
    control_show("say", TOPIC, WORKING_S, "Reading the USB stick; leave it in");
    bool has_update = updates_are_in(stick.top);
    if (has_update && !stick_is_allowed(stick.top, setup, err)) {
        tell_refusal(stick.top, err);
        return false;
    }
    struct job job = {.store = store, .arrival = stick.arrival};
    g_autoptr(source_handle) source = stick_contents_open(stick.top, setup, &job.problems, err);
    bool has_only_update = has_update && !source && err->code == ENODATA;
    bool is_readable = !has_update || updates_deliver(stick.top, UPDATE_TOPIC, true);
    if (!is_readable || has_only_update) {
        control_show(is_readable ? "say" : "warn", TOPIC, SHOWN_S, "%s",
                     is_readable ? "The stick can come out."
                                 : "The USB stick was not taken: " PULLED_OUT ".");
        problems_clear(&job.problems);
        return is_readable;
    }
    job.source = source;
    text_format(job.name, sizeof job.name, FROM_STICK " %jx",
                (uintmax_t)hash_text(HASH_START, stick.serial));
    enum outcome outcome = source ? take(&job, err) : OUTCOME_REFUSED;
    if (outcome == OUTCOME_REFUSED)
        tell_refusal(stick.top, err);
    else
        tell_success(&job, outcome);
    if (outcome >= OUTCOME_NEW_SETTINGS)
        card_copies_make_few(store);
    problems_clear(&job.problems);
    return outcome != OUTCOME_REFUSED;
}
