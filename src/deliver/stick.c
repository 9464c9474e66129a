#include "deliver/stick.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "control/client.h"
#include "deliver/card.h"
#include "deliver/progress.h"
#include "settings/typed.h"
#include "setup/typed_name.h"
#include "store/deliveries.h"
#include "store/inspect.h"
#include "store/password.h"

#define TOPIC "stick"
#define SHOWN_S 30
#define PASSWORD_FILE_MAX_BYTES 4096

static bool check_password(const char *top, const char *password, struct error *err) {
    char path[PATH_MAX];
    size_t size;
    if (!typed_name_find(top, "password", path))
        return error_set(err, "it has no password.txt; put one beside its kmspin folder, with "
                              "the password from setup.conf in it");
    g_autofree char *text = file_read_text(path, PASSWORD_FILE_MAX_BYTES, &size, err);
    if (!text)
        return false;
    char *unread = typed_plain_text(text, size), *line;
    if (!unread || !g_utf8_validate(unread, -1, NULL))
        return error_set(err, "password.txt: " NOT_PLAIN_TEXT);
    do
        line = typed_next_line(&unread);
    while (*unread && !line[0]);
    return password_matches(line, password) || password_matches(typed_text(line), password) ||
           error_set(err, "its password.txt does not hold the password from setup.conf");
}

static bool take_media(struct deliveries *deliveries, struct source *stick, bool has_new_settings,
                       struct error *err) {
    g_autoptr(source_handle) present = source_open(deliveries->showing, &(struct error){0});
    const char *settings = has_new_settings ? stick->settings : present ? present->settings : NULL;
    struct progress progress = progress_start(TOPIC, "Copying the USB stick; leave it in", stick);
    g_autofree char *copy =
        deliveries_stage(deliveries, stick, settings, progress_add, &progress, err);
    if (!copy)
        return false;
    if (!inspect_is_playable(copy, err)) {
        g_autoptr(GString) cause = g_string_new(err->text);
        g_string_replace(cause, copy, "kmspin", 0);
        return error_set(err, "nothing on it plays: %s", cause->str);
    }
    if (deliveries_show_card(deliveries)) { /* what it holds now has had its turn */
        struct fingerprint card = present ? present->fingerprint : (struct fingerprint){0};
        deliveries_note(deliveries, FROM_CARD, card);
    }
    return true;
}

static bool take_settings(struct deliveries *deliveries, const struct source *stick,
                          struct error *err) {
    return (!deliveries_show_card(deliveries) ||
            deliveries_make_own(deliveries, FROM_STICK, err)) &&
           source_copy_settings(stick->settings, deliveries->showing, err);
}

/* Returns what has become of it, or NULL. */
static const char *take(const char *folder, const char *card, struct source *stick,
                        const char *origin, struct error *err) {
    g_autoptr(deliveries_handle) deliveries = deliveries_open(folder, card, err);
    if (!deliveries)
        return NULL;
    struct fingerprint last = deliveries_last_from(deliveries, origin), *now = &stick->fingerprint;
    if (now->listing && now->listing == last.listing && !source_read_all(stick, err))
        return NULL;
    bool has_new_settings = now->settings && now->settings != last.settings;
    if (now->listing && (now->listing != last.listing || now->bytes != last.bytes)) {
        if (!take_media(deliveries, stick, has_new_settings, err))
            return NULL;
        deliveries_note(deliveries, origin, *now);
        return deliveries_commit(deliveries, FROM_STICK, err) ? "The new show is on the board"
                                                              : NULL;
    }
    if (!has_new_settings)
        return "Nothing on the USB stick has changed since it was last copied";
    last.settings = now->settings;
    if (!take_settings(deliveries, stick, err))
        return NULL;
    deliveries_note(deliveries, origin, last);
    return deliveries_save(deliveries, err) ? "The USB stick had new settings, and no new pictures"
                                            : NULL;
}

static const char *check_and_take(const char *folder, const char *card, const struct setup *setup,
                                  struct stick stick, struct error *err) {
    char content[PATH_MAX];
    if (!typed_name_find(stick.top, "kmspin", content) || !file_is_within(content, stick.top) ||
        !g_file_test(content, G_FILE_TEST_IS_DIR)) {
        error_set(err, "it has no folder named kmspin; put your pictures in one");
        return NULL;
    }
    if (setup->sticks == STICKS_WITH_PASSWORD && !check_password(stick.top, setup->password, err))
        return NULL;
    control_show("say", TOPIC, 600, "Reading the USB stick; leave it in");
    g_autoptr(source_handle) source = source_open(content, err);
    if (source && !source->fingerprint.listing && !source->settings) {
        error_set(err, "its kmspin folder is empty; put your pictures in it");
        return NULL;
    }
    g_autofree char *origin =
        g_strdup_printf(FROM_STICK " %" G_GINT64_MODIFIER "x", hash_text(HASH_START, stick.serial));
    return source ? take(folder, card, source, origin, err) : NULL;
}

bool stick_deliver(const char *folder, const char *card, const struct setup *setup,
                   struct stick stick, struct error *err) {
    if (!setup->password[0] || setup->sticks == STICKS_OFF)
        return true;
    const char *outcome = check_and_take(folder, card, setup, stick, err);
    if (outcome) {
        log_info("%s", outcome);
        control_show("say", TOPIC, SHOWN_S, "%s. The stick can come out.", outcome);
        return card_finish_fingerprint(folder, card, err);
    }
    bool is_gone = err->code && strstr(err->text, stick.top);
    control_show("warn", TOPIC, SHOWN_S, "The USB stick was not taken: %s. The show is as it was.",
                 is_gone ? "it was pulled out too soon, or cannot be read; plug it in again"
                         : err->text);
    return false;
}
