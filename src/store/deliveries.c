#include "store/deliveries.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "store/room.h"

#define FORMAT 1
#define OWN "delivery" /* the record's group that is about the delivery itself */

static char *path_in(const char *folder, int number, const char *name) {
    return g_strdup_printf("%s/%d/%s", folder, number, name);
}

static int current_in(const char *folder) {
    g_autofree char *link = g_build_filename(folder, "current", NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    return target ? (int)strtol(target, NULL, 10) : 0;
}

static GKeyFile *read_record(const char *folder, int number, struct error *err) {
    g_autofree char *path = path_in(folder, number, "record");
    g_autoptr(GKeyFile) record = g_key_file_new();
    if (g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL) &&
        g_key_file_get_integer(record, OWN, "format", NULL) == FORMAT)
        return g_steal_pointer(&record);
    error_set(err,
              "%s is damaged, or from a later release; save your pictures, and write the "
              "image again",
              path);
    return NULL;
}

static int previous_in(GKeyFile *record) {
    return record ? g_key_file_get_integer(record, OWN, "previous", NULL) : 0;
}

static bool write_record(struct deliveries *deliveries, int number, struct error *err) {
    size_t size;
    g_autofree char *text = g_key_file_to_data(deliveries->record, &size, NULL);
    g_autofree char *path = path_in(deliveries->folder, number, "record");
    return durable_write(path, text, size, 0644, err);
}

/* By what is on the disk, whatever has failed meanwhile, and only once that is sure to stay. */
static void sweep(const char *folder) {
    struct error ignored;
    int current = current_in(folder);
    g_autoptr(GKeyFile) record = current ? read_record(folder, current, &ignored) : NULL;
    if ((current && !record) || !durable_sync_folder(folder, &ignored))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int number = (int)strtol(name, NULL, 10);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (number > 0 && number != current && number != previous_in(record))
            durable_remove_all(path);
    }
}

static int next_number(const struct deliveries *deliveries) {
    return MAX_OF(deliveries->current, deliveries->previous) + 1;
}

static bool make_current(struct deliveries *deliveries, int number, const char *way,
                         struct error *err) {
    g_key_file_set_integer(deliveries->record, OWN, "format", FORMAT);
    g_key_file_set_string(deliveries->record, OWN, "from", way);
    g_key_file_set_integer(deliveries->record, OWN, "previous", deliveries->current);
    g_autofree char *target = g_strdup_printf("%d/content", number);
    g_autofree char *link = g_build_filename(deliveries->folder, ".next", NULL);
    unlink(link);
    bool ok = write_record(deliveries, number, err) &&
              ((syncfs(deliveries->lock_fd) == 0 && symlink(target, link) == 0) ||
               error_system(err, errno, "cannot save %s", link)) &&
              durable_rename(link, deliveries->showing, err);
    if (ok) {
        deliveries->previous = deliveries->current;
        deliveries->current = number;
    }
    return ok;
}

/* The card's bytes are left unread, as there may be gigabytes of them. */
static bool begin_with_card(struct deliveries *deliveries, struct error *err) {
    g_autoptr(source_handle) card = source_open(deliveries->card, err);
    deliveries->record = g_key_file_new();
    if (card)
        deliveries_note(deliveries, FROM_CARD, card->fingerprint);
    return deliveries_commit_card(deliveries, err);
}

struct deliveries *deliveries_open(const char *folder, const char *card, struct error *err) {
    g_autoptr(deliveries_handle) deliveries = alloc_zeroed(1, sizeof *deliveries);
    *deliveries = (struct deliveries){g_strdup(folder), g_strdup(card),
                                      g_build_filename(folder, "current", NULL), .lock_fd = -1};
    if (!durable_make_folder(folder, err))
        return NULL;
    deliveries->lock_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (deliveries->lock_fd < 0 || flock(deliveries->lock_fd, LOCK_EX) != 0) {
        error_system(err, errno, "cannot open %s", folder);
        file_close(&deliveries->lock_fd);
        return NULL;
    }
    sweep(folder);
    if (!(deliveries->current = current_in(folder)))
        return begin_with_card(deliveries, err) ? g_steal_pointer(&deliveries) : NULL;
    deliveries->record = read_record(folder, deliveries->current, err);
    deliveries->previous = previous_in(deliveries->record);
    return deliveries->record ? g_steal_pointer(&deliveries) : NULL;
}

void deliveries_close(struct deliveries *deliveries) {
    if (!deliveries)
        return;
    if (deliveries->lock_fd >= 0)
        sweep(deliveries->folder);
    file_close(&deliveries->lock_fd);
    g_clear_pointer(&deliveries->record, g_key_file_unref);
    g_free(deliveries->showing);
    g_free(deliveries->card);
    g_free(deliveries->folder);
    g_free(deliveries);
}

char *deliveries_find_showing(const char *folder, const char *card) {
    return current_in(folder) ? g_build_filename(folder, "current", NULL) : g_strdup(card);
}

bool deliveries_have_previous(const char *folder) {
    struct error ignored;
    g_autoptr(GKeyFile) record = read_record(folder, current_in(folder), &ignored);
    return previous_in(record) > 0;
}

bool deliveries_show_card(const struct deliveries *deliveries) {
    g_autofree char *content = path_in(deliveries->folder, deliveries->current, "content");
    return g_file_test(content, G_FILE_TEST_IS_SYMLINK);
}

struct fingerprint deliveries_last_from(const struct deliveries *deliveries, const char *origin) {
    GKeyFile *record = deliveries->record;
    return (struct fingerprint){g_key_file_get_uint64(record, origin, "listing", NULL),
                                g_key_file_get_uint64(record, origin, "bytes", NULL),
                                g_key_file_get_uint64(record, origin, "settings", NULL)};
}

void deliveries_note(struct deliveries *deliveries, const char *origin, struct fingerprint print) {
    g_key_file_set_uint64(deliveries->record, origin, "listing", print.listing);
    g_key_file_set_uint64(deliveries->record, origin, "bytes", print.bytes);
    g_key_file_set_uint64(deliveries->record, origin, "settings", print.settings);
}

bool deliveries_save(struct deliveries *deliveries, struct error *err) {
    return write_record(deliveries, deliveries->current, err);
}

int64_t deliveries_room(const char *folder) {
    g_autoptr(GKeyFile) record = read_record(folder, current_in(folder), &(struct error){0});
    g_autofree char *trash = g_build_filename(folder, TRASH_NAME, NULL);
    g_autofree char *previous = path_in(folder, previous_in(record), "");
    return room_without(folder, (const char *const[]){trash, previous, NULL});
}

bool deliveries_make_room(struct deliveries *deliveries, int64_t bytes, struct error *err) {
    if (bytes <= room_free_bytes(deliveries->folder))
        return true;
    int64_t room = deliveries_room(deliveries->folder);
    if (bytes > room) {
        error_set(err,
                  "it needs %" G_GINT64_FORMAT " MB, and the board has room for %" G_GINT64_FORMAT
                  " MB; take some files out, or use a larger card",
                  bytes / 1000000 + 1, room / 1000000);
        err->code = ENOSPC;
        return false;
    }
    g_autofree char *trash = g_build_filename(deliveries->folder, TRASH_NAME, NULL);
    durable_remove_all(trash);
    if (bytes <= room_free_bytes(deliveries->folder))
        return true;
    g_key_file_set_integer(deliveries->record, OWN, "previous", deliveries->previous = 0);
    bool ok = deliveries_save(deliveries, err);
    sweep(deliveries->folder);
    return ok;
}

char *deliveries_stage(struct deliveries *deliveries, struct source *source, const char *settings,
                       copy_progress *progress, void *context, struct error *err) {
    sweep(deliveries->folder);
    if (!deliveries_make_room(deliveries, source_room_needed(source), err))
        return NULL;
    g_autofree char *to = path_in(deliveries->folder, next_number(deliveries), "content");
    return source_copy(source, to, settings, progress, context, err) ? g_steal_pointer(&to) : NULL;
}

bool deliveries_commit(struct deliveries *deliveries, const char *way, struct error *err) {
    return make_current(deliveries, next_number(deliveries), way, err);
}

bool deliveries_commit_card(struct deliveries *deliveries, struct error *err) {
    sweep(deliveries->folder);
    g_autofree char *link = path_in(deliveries->folder, next_number(deliveries), "content");
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *card = g_canonicalize_filename(deliveries->card, NULL);
    return durable_make_folder(folder, err) &&
           (symlink(card, link) == 0 || error_system(err, errno, "cannot save %s", link)) &&
           deliveries_commit(deliveries, FROM_CARD, err);
}

bool deliveries_make_own(struct deliveries *deliveries, const char *way, struct error *err) {
    g_autofree char *came = g_key_file_get_string(deliveries->record, OWN, "from", NULL);
    bool is_card = deliveries_show_card(deliveries);
    if (!is_card && g_strcmp0(came, way) == 0)
        return true;
    g_autoptr(source_handle) source = source_open(deliveries->showing, err);
    if (!source)
        return false;
    source->is_delivery = !is_card;
    g_autofree char *copy = deliveries_stage(deliveries, source, source->settings, NULL, NULL, err);
    if (copy && is_card)
        deliveries_note(deliveries, FROM_CARD, source->fingerprint);
    return copy && deliveries_commit(deliveries, way, err);
}

bool deliveries_bring_back(struct deliveries *deliveries, struct error *err) {
    if (!deliveries->previous)
        return error_set(err, "there is no earlier show to bring back");
    g_autoptr(GKeyFile) old = read_record(deliveries->folder, deliveries->previous, err);
    g_autofree char *way = old ? g_key_file_get_string(old, OWN, "from", NULL) : NULL;
    return old && make_current(deliveries, deliveries->previous, way ? way : FROM_PAGE, err);
}
