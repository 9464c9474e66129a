/* remote.source: whenever the zip at that link changes, it is delivered. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/log.h"
#include "remote/content.h"
#include "remote/link/look.h"
#include "remote/link/take.h"
#include "store/opening.h"
#include "store/space.h"

#define GROUP FROM_LINK
#define NO_SPACE                                                                                   \
    "there is not enough space for both the zip and its files; remove earlier versions under "     \
    "History, or make the zip smaller"

/* ---- The record of what was fetched last. It holds only a digest of the link. ---- */

static char *record_path(const struct remote *remote) {
    return g_build_filename(remote->state, "link", NULL);
}

static void read_text(GKeyFile *record, const char *key, char *out, size_t size) {
    g_autofree char *text = g_key_file_get_string(record, GROUP, key, NULL);
    text_format(out, size, "%s", text ? text : "");
}

static GKeyFile *read_record(const struct remote *remote, bool is_again) {
    g_autofree char *path = record_path(remote),
                    *link =
                        g_compute_checksum_for_string(G_CHECKSUM_SHA256, remote->setup.source, -1);
    GKeyFile *record = g_key_file_new();
    g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *last = g_key_file_get_string(record, GROUP, "link", NULL);
    static const char *const of_one_link[] = {"tag", "modified", "zip", "refusal"};
    for (int i = 0; (is_again || g_strcmp0(last, link) != 0) && i < COUNT_OF(of_one_link); i++)
        g_key_file_remove_key(record, GROUP, of_one_link[i], NULL);
    g_key_file_set_string(record, GROUP, "link", link);
    return record;
}

static bool write_record(const struct remote *remote, GKeyFile *record, struct error *err) {
    g_autofree char *path = record_path(remote), *text = g_key_file_to_data(record, NULL, NULL);
    return durable_write(path, text, strlen(text), 0600, err);
}

/* ---- One look ---- */

/* A zip that is refused is recorded too, so that it is not fetched again until it changes. */
static bool deliver(const struct remote *remote, const struct download *download, const char *zip,
                    GKeyFile *record, bool is_again, struct error *err) {
    g_autofree char *before = g_key_file_to_data(record, NULL, NULL);
    uint64_t digest = digest_path(zip, 0, download->stop).hash;
    if (!g_key_file_has_key(record, GROUP, "zip", NULL) ||
        digest != g_key_file_get_uint64(record, GROUP, "zip", NULL)) {
        bool is_taken = take_zip(&remote->store, zip, record, is_again, err);
        if (!is_taken && (err->code != EBADMSG || *download->stop))
            return false;
        if (is_taken)
            log_info("remote.source: the new zip is taken");
        else
            text_make_printable(err->text);
        g_key_file_set_string(record, GROUP, "refusal", is_taken ? "" : err->text);
    }
    g_key_file_set_uint64(record, GROUP, "zip", digest);
    g_key_file_set_string(record, GROUP, "tag", download->validators.tag);
    g_key_file_set_string(record, GROUP, "modified", download->validators.modified);
    g_autofree char *after = g_key_file_to_data(record, NULL, NULL);
    return strcmp(before, after) == 0 || write_record(remote, record, err);
}

struct saving {
    const struct store *store;
    int fd;
    int64_t flushed_bytes;
};

/* Old versions give way only to a file whose announced size will fit. */
static bool make_space(const struct store *store, int64_t bytes, struct error *err) {
    if (bytes <= 0 || space_can_write(store, bytes))
        return true;
    g_autoptr(history_handle) history = history_open(store, err);
    return history && space_make(history, bytes, err);
}

static bool save(struct download *download, const char *bytes, size_t size, struct error *err) {
    struct saving *saving = download->context;
    if (download->taken_bytes == 0 && !make_space(saving->store, download->announced_bytes, err))
        return false;
    if (!space_can_write(saving->store, (int64_t)size))
        return error_system(err, ENOSPC, "cannot save the file");
    bool is_due = download->taken_bytes - saving->flushed_bytes >= FLUSH_EVERY_BYTES;
    saving->flushed_bytes = is_due ? download->taken_bytes : saving->flushed_bytes;
    return (file_write_all(saving->fd, bytes, size) && (!is_due || durable_flush(saving->fd))) ||
           error_system(err, errno, "cannot save the file");
}

bool content_link_look(struct look *look, struct error *err) {
    const struct remote *remote = look->remote;
    g_autoptr(GKeyFile) record = read_record(remote, look->is_again);
    g_autofree char *zip = g_build_filename(content_disk(remote), UPLOAD_PREFIX "XXXXXX", NULL);
    struct saving saving = {&remote->store, .fd = mkostemp(zip, O_CLOEXEC)};
    struct download download = look->download;
    download.take = save;
    download.context = &saving;
    read_text(record, "tag", download.validators.tag, sizeof download.validators.tag);
    read_text(record, "modified", download.validators.modified,
              sizeof download.validators.modified);
    bool ok = saving.fd < 0 ? error_system(err, errno, "cannot save the file")
                            : download_run(&download, err) &&
                                  (download.is_unchanged ||
                                   deliver(remote, &download, zip, record, look->is_again, err));
    unlink(zip);
    file_close(&saving.fd);
    read_text(record, "refusal", look->refusal, sizeof look->refusal);
    if (!ok && (err->code == ENOSPC || err->code == EDQUOT))
        error_set(err, NO_SPACE);
    return ok;
}
