#include "update/update_file.h"

#include <errno.h>
#include <fcntl.h>
#include <gnutls/abstract.h>
#include <gnutls/crypto.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "store/durable.h"

#define PUBLIC_KEY "/etc/kmspin-update.pem"
#define MAGIC "{\"kmspin_update\":"
#define FORMAT 1
#define HEADER_BYTES 8192
#define SIGNATURE_BYTES 64
#define MANIFEST_BYTES (HEADER_BYTES - SIGNATURE_BYTES)
#define STEP_BYTES (1 << 18)

static bool blame_file(struct error *err, int code, const char *text) {
    error_set(err, "%s", text);
    err->code = code;
    return false;
}

static bool fail_as_cut(struct error *err) {
    return blame_file(err, ENODATA, "the file is cut short; download or copy it again");
}

/* One file's part of the stream. */
struct part {
    int fd;
    int64_t left_bytes;
};

static ssize_t read_part(void *context, void *out, size_t size) {
    struct part *part = context;
    size_t wanted = (size_t)MIN_OF((int64_t)size, part->left_bytes), done = 0;
    for (ssize_t got;
         done < wanted && (got = read(part->fd, (char *)out + done, wanted - done)) > 0;)
        done += (size_t)got;
    part->left_bytes -= (int64_t)done;
    return (ssize_t)done;
}

static bool is_signed(uint8_t header[HEADER_BYTES], struct error *err) {
    char path[PATH_MAX];
    gnutls_datum_t pem = {0};
    gnutls_pubkey_t key = NULL;
    bool has_key = gnutls_load_file(image_path(PUBLIC_KEY, path), &pem) == 0 &&
                   gnutls_pubkey_init(&key) == 0 &&
                   gnutls_pubkey_import(key, &pem, GNUTLS_X509_FMT_PEM) == 0;
    bool ok =
        has_key && gnutls_pubkey_verify_data2(
                       key, GNUTLS_SIGN_EDDSA_ED25519, 0, &(gnutls_datum_t){header, MANIFEST_BYTES},
                       &(gnutls_datum_t){header + MANIFEST_BYTES, SIGNATURE_BYTES}) >= 0;
    gnutls_pubkey_deinit(key);
    gnutls_free(pem.data);
    if (!has_key)
        return error_set(err, "cannot read the key in %s", path);
    return ok || blame_file(err, EBADMSG,
                            "the file is not signed with this board's key; get the update from "
                            "whoever made the board's image");
}

static bool read_header(int fd, uint8_t header[HEADER_BYTES], struct error *err) {
    ssize_t got = read_part(&(struct part){fd, HEADER_BYTES}, header, HEADER_BYTES);
    if (memcmp(header, MAGIC, strlen(MAGIC)) != 0)
        return blame_file(err, EBADMSG,
                          "the file is not an update of kmspin; an update's name ends in .update");
    return got == HEADER_BYTES ? is_signed(header, err) : fail_as_cut(err);
}

json_object *update_file_read_manifest(int fd, struct error *err) {
    uint8_t header[HEADER_BYTES] = {0};
    if (!read_header(fd, header, err))
        return NULL;
    header[MANIFEST_BYTES] = '\0';
    g_autoptr(json_object) manifest = json_tokener_parse((const char *)header);
    if (json_get_number(manifest, "kmspin_update") == FORMAT)
        return g_steal_pointer(&manifest);
    blame_file(err, EBADMSG, "the update is too new for this system; install an earlier one first");
    return NULL;
}

/* The file's pages are dropped first, so that a worn SD card shows here and not at the restart. */
static bool has_digest(const char *path, const char *expected) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    gnutls_hash_hd_t hash;
    if (fd < 0 || gnutls_hash_init(&hash, GNUTLS_DIG_SHA256) != 0) {
        file_close(&fd);
        return false;
    }
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    g_autofree char *step = g_malloc(STEP_BYTES);
    off_t done = 0;
    for (ssize_t got; (got = read(fd, step, STEP_BYTES)) > 0; done += got) {
        gnutls_hash(hash, step, (size_t)got);
        posix_fadvise(fd, done, got, POSIX_FADV_DONTNEED);
    }
    close(fd);
    uint8_t digest[32];
    char hex[2 * sizeof digest + 1];
    gnutls_hash_deinit(hash, digest);
    gnutls_hex_encode(&(gnutls_datum_t){digest, sizeof digest}, hex, &(size_t){sizeof hex});
    return strcmp(hex, expected) == 0;
}

static char *path_of(json_object *file, const char *folder) {
    return g_build_filename(folder, json_get_text(file, "name"), NULL);
}

static bool save(int fd, json_object *file, const char *folder, struct error *err) {
    g_autofree char *path = path_of(file, folder), *above = g_path_get_dirname(path);
    struct part part = {fd, (int64_t)json_get_number(file, "bytes")};
    struct byte_stream stream = {read_part, &part, part.left_bytes, "the update"};
    return (durable_make_folder(above, err) && durable_save(stream, path, NULL, NULL, err)) ||
           (err->code == EBADMSG && fail_as_cut(err));
}

/* All files are saved before any is checked, so that the sender is not kept waiting half way. */
bool update_file_unpack(int fd, json_object *manifest, const char *folder, struct error *err) {
    json_object *file;
    for (size_t i = 0; (file = json_element(manifest, "files", i)); i++)
        if (!save(fd, file, folder, err))
            return false;
    for (size_t i = 0; (file = json_element(manifest, "files", i)); i++) {
        g_autofree char *path = path_of(file, folder);
        if (!has_digest(path, json_get_text(file, "sha256")))
            return blame_file(err, EBADMSG,
                              "the file is damaged; download or copy it again, and if that does "
                              "not help, the board's SD card may be worn out");
    }
    return true;
}
