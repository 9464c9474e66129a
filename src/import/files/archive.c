#include "files/archive.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "base/zip_end.h"
#include "files/limits.h"
#include "flat/catalog.h"

#define UNPACKED_MAX_GB 16
#define GROWTH_MAX 100 /* compression ratio; meshes in text form reach 30 */
/* Any ratio is allowed up to here: a plain picture reaches 1,000. */
#define ANY_GROWTH_BYTES (256 * MEGABYTE)
#define MEMBERS_MAX (3 * CATALOG_FILES_MAX) /* macOS adds a hidden member for each file */
#define PATH_MAX_BYTES 1024
#define PIECE_BYTES 65536

struct archive {
    zip_t *zip;
    GBytes *bytes;
    GHashTable *members, *folders;
    char *stray;
    bool has_legacy_names;
    bool has_slashes; /* if so, a backslash in a legacy name is not a separator */
};

static bool refuse_count(struct error *err) {
    return error_set(err, "it is over the limit of %d files; make a zip with fewer files",
                     CATALOG_FILES_MAX);
}

/* directory is NULL if none was found. */
static bool check_end(int64_t size, const struct zip_directory *directory, struct error *err) {
    if (size == 0)
        return error_set(err, EMPTY_FILE);
    if (!directory)
        return error_set(err, "the file is cut short, or is not a zip; copy it again");
    return directory->bytes <= ZIP_DIRECTORY_MAX_BYTES || refuse_count(err);
}

static bool explain(zip_error_t *error, struct error *err) {
    int code = zip_error_code_zip(error);
    errno = code == ZIP_ER_MEMORY ? ENOMEM : 0;
    if (code == ZIP_ER_MULTIDISK)
        return error_set(err, "it is one part of a split zip; unpack the whole set on a computer");
    return limits_damaged(zip_error_strerror(error), "copy or download it again", err);
}

static void add_to_folder(struct archive *archive, const char *path) {
    const char *slash = strrchr(path, '/');
    g_autofree char *folder = g_strndup(path, slash ? (size_t)(slash - path) : 0);
    GPtrArray *names = g_hash_table_lookup(archive->folders, folder);
    if (!names) {
        names = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(archive->folders, g_strdup(folder), names);
        if (!archive_find(archive, folder))
            add_to_folder(archive, folder);
    }
    g_ptr_array_add(names, g_strdup(slash ? slash + 1 : path));
}

/* Returns the path with forward slashes, as some Windows tools write backslashes. Returns NULL if
 * the path is empty, too long or too deep, or contains "..". */
static char *clean_path(const char *name) {
    if (strlen(name) > PATH_MAX_BYTES)
        return NULL;
    g_auto(GStrv) parts = g_strsplit_set(name, "/\\", -1);
    g_autoptr(GString) path = g_string_new(NULL);
    for (int i = 0, depth = 0; parts[i]; i++) {
        if (!parts[i][0] || strcmp(parts[i], ".") == 0)
            continue;
        if (strcmp(parts[i], "..") == 0 || ++depth > CATALOG_DEPTH_MAX + 1)
            return NULL;
        g_string_append(g_string_append(path, path->len ? "/" : ""), parts[i]);
    }
    return path->len ? g_strdup(path->str) : NULL;
}

static bool is_link(zip_t *zip, uint64_t index) {
    zip_uint8_t system;
    zip_uint32_t attributes;
    return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
}

/* In the code pages of Japan, China and Korea, the second byte of a character may equal a
 * backslash. Such a byte becomes a full-width backslash, so that it does not split the path. The
 * caller frees the name. */
static char *name_of(struct archive *archive, const zip_stat_t *about) {
    const char *raw = zip_get_name(archive->zip, about->index, ZIP_FL_ENC_RAW);
    if (!raw || strcmp(raw, about->name) == 0 || !g_utf8_validate(about->name, -1, NULL) ||
        (size_t)g_utf8_strlen(about->name, -1) != strlen(raw))
        return g_strdup(about->name);
    archive->has_legacy_names = true;
    GString *name = g_string_new(NULL);
    bool is_second = false;
    for (const char *at = about->name; *raw; raw++, at = g_utf8_next_char(at)) {
        /* If the zip has no forward slash, a backslash may be a real separator, and only the
         * neighbouring bytes can tell. */
        bool may_separate = !archive->has_slashes && raw[1] != '.' && raw[1] != '\\';
        bool is_letter = *raw == '\\' && is_second && (!may_separate || (uint8_t)raw[-1] < 0xa0);
        g_string_append_unichar(name, is_letter ? 0xff3c : g_utf8_get_char(at));
        is_second = !is_second && (uint8_t)*raw > 0x80;
    }
    return g_string_free(name, FALSE);
}

static void add_member(struct archive *archive, const zip_stat_t *about) {
    g_autofree char *name = name_of(archive, about);
    if (g_str_has_suffix(name, "/") || g_str_has_suffix(name, "\\"))
        return;
    char *path = is_link(archive->zip, about->index) ? NULL : clean_path(name);
    if (!path) {
        archive->stray = archive->stray ? archive->stray : g_strdup(about->name);
        return;
    }
    if (!archive_find(archive, path) && !archive_list(archive, path))
        add_to_folder(archive, path);
    struct member member = {about->index, (int64_t)about->size, (int64_t)about->comp_size};
    g_hash_table_insert(archive->members, path, g_memdup2(&member, sizeof member));
}

static bool read_directory(struct archive *archive, int64_t packed_bytes, struct error *err) {
    int64_t count = zip_get_num_entries(archive->zip, 0);
    if (count > MEMBERS_MAX)
        return refuse_count(err);
    for (int64_t i = 0; i < count && !archive->has_slashes; i++) {
        const char *name = zip_get_name(archive->zip, (uint64_t)i, ZIP_FL_ENC_RAW);
        archive->has_slashes = name && strchr(name, '/');
    }
    double unpacked = 0;
    for (int64_t i = 0; i < count; i++) {
        zip_stat_t about;
        if (zip_stat_index(archive->zip, (uint64_t)i, 0, &about) != 0)
            return explain(zip_get_error(archive->zip), err);
        if (about.encryption_method != ZIP_EM_NONE)
            return error_set(err, "it is locked with a password; unpack it on a computer");
        if (!zip_compression_method_supported(about.comp_method, false))
            return error_set(err, "it is packed in a way that kmspin does not read; unpack it on "
                                  "a computer");
        unpacked += (double)about.size;
        add_member(archive, &about);
    }
    if (unpacked > UNPACKED_MAX_GB * 1024.0 * MEGABYTE)
        return error_set(err, "it would unpack to over the limit of %d GB; make a smaller zip",
                         UNPACKED_MAX_GB);
    return unpacked <= ANY_GROWTH_BYTES || unpacked <= GROWTH_MAX * (double)packed_bytes ||
           error_set(err,
                     "it would unpack to %.0f MB, which is over the limit of %d times its size; "
                     "if you trust it, unpack it on a computer",
                     unpacked / MEGABYTE, GROWTH_MAX);
}

static struct archive *start(zip_t *zip, int64_t packed_bytes, struct error *err) {
    struct archive *archive = g_new(struct archive, 1);
    *archive = (struct archive){
        zip, .members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)g_ptr_array_unref)};
    g_hash_table_insert(archive->folders, g_strdup(""), g_ptr_array_new_with_free_func(g_free));
    if (!read_directory(archive, packed_bytes, err))
        g_clear_pointer(&archive, archive_close);
    return archive;
}

struct archive *archive_open_file(int fd, int64_t size, struct error *err) {
    struct zip_directory directory;
    bool is_found = zip_read_directory(fd, size, &directory);
    int code = 0;
    zip_t *zip =
        check_end(size, is_found ? &directory : NULL, err) ? zip_fdopen(fd, 0, &code) : NULL;
    if (zip)
        return start(zip, size, err);
    close(fd);
    if (code) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        explain(&error, err);
        zip_error_fini(&error);
    }
    return NULL;
}

struct archive *archive_open_bytes(GBytes *bytes, int64_t packed_bytes, struct error *err) {
    size_t size = g_bytes_get_size(bytes), tail_bytes = MIN_OF(size, ZIP_TAIL_BYTES);
    const uint8_t *all = g_bytes_get_data(bytes, NULL);
    struct zip_directory directory;
    bool is_found = size > 0 && zip_find_directory(all + size - tail_bytes, tail_bytes, &directory);
    if (!check_end((int64_t)size, is_found ? &directory : NULL, err))
        return NULL;
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(g_bytes_get_data(bytes, NULL), size, 0, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!zip) {
        explain(&error, err);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    struct archive *archive = zip ? start(zip, packed_bytes, err) : NULL;
    if (archive)
        archive->bytes = g_bytes_ref(bytes);
    return archive;
}

void archive_close(struct archive *archive) {
    if (!archive)
        return;
    zip_discard(archive->zip);
    g_bytes_unref(archive->bytes);
    g_hash_table_unref(archive->members);
    g_hash_table_unref(archive->folders);
    g_free(archive->stray);
    g_free(archive);
}

const struct member *archive_find(const struct archive *archive, const char *path) {
    return g_hash_table_lookup(archive->members, path);
}

const GPtrArray *archive_list(const struct archive *archive, const char *folder) {
    return g_hash_table_lookup(archive->folders, folder);
}

const char *archive_stray(const struct archive *archive) {
    return archive->stray;
}

bool archive_has_legacy_names(const struct archive *archive) {
    return archive->has_legacy_names;
}

bool archive_stream(struct archive *archive, const struct member *member, int64_t bytes,
                    archive_piece_fn *take, void *context, struct error *err) {
    zip_file_t *file = zip_fopen_index(archive->zip, member->index, 0);
    if (!file)
        return explain(zip_get_error(archive->zip), err);
    g_autofree char *piece = g_malloc(PIECE_BYTES);
    /* Asking for one extra byte makes libzip reach the end and verify the checksum. It also reveals
     * a member that is longer than the directory says. */
    int64_t wanted = bytes < member->bytes ? bytes : member->bytes + 1, done = 0, got = 0;
    bool ok = true;
    while (ok && done < wanted &&
           (got = zip_fread(file, piece, (uint64_t)MIN_OF(wanted - done, PIECE_BYTES))) > 0) {
        done += got;
        ok = done > member->bytes || take(context, piece, (size_t)got, err);
    }
    errno = 0;
    if (ok && got < 0)
        ok = explain(zip_file_get_error(file), err);
    else if (ok && done != MIN_OF(bytes, member->bytes))
        ok = limits_damaged("its size differs from the size that its zip lists", "copy it again",
                            err);
    zip_fclose(file);
    return ok;
}

struct member_reader {
    zip_t *zip;
    uint64_t index;
    bool is_stored;
    zip_file_t *file;
    int64_t offset; /* of file */
};

struct member_reader *archive_start_reading(struct archive *archive, const struct member *member) {
    zip_stat_t about;
    struct member_reader reader = {
        archive->zip, member->index,
        .is_stored = zip_stat_index(archive->zip, member->index, 0, &about) == 0 &&
                     about.comp_method == ZIP_CM_STORE};
    return g_memdup2(&reader, sizeof reader);
}

int64_t archive_read_at(struct member_reader *reader, int64_t offset, void *bytes, size_t size) {
    if (!reader->file || (offset < reader->offset && !reader->is_stored)) {
        g_clear_pointer(&reader->file, zip_fclose);
        /* Without this flag, libzip checks the checksum, which fails after a seek. */
        reader->file =
            zip_fopen_index(reader->zip, reader->index, reader->is_stored ? ZIP_FL_COMPRESSED : 0);
        reader->offset = 0;
    }
    if (!reader->file || (reader->is_stored && zip_fseek(reader->file, offset, SEEK_SET) != 0))
        return -1;
    int64_t got = 1;
    for (char passed[PIECE_BYTES]; !reader->is_stored && got > 0 && reader->offset < offset;) {
        got =
            zip_fread(reader->file, passed, (uint64_t)MIN_OF(offset - reader->offset, PIECE_BYTES));
        reader->offset += MAX_OF(got, 0);
    }
    got = got > 0 ? zip_fread(reader->file, bytes, size) : got;
    reader->offset += MAX_OF(got, 0);
    return got;
}

void archive_stop_reading(struct member_reader *reader) {
    if (reader)
        g_clear_pointer(&reader->file, zip_fclose);
    g_free(reader);
}

static bool copy_piece(void *context, const char *piece, size_t size, struct error *) {
    char **next = context;
    *next = mempcpy(*next, piece, size);
    return true;
}

GBytes *archive_unpack(struct archive *archive, const struct member *member, int64_t bytes,
                       struct error *err) {
    bytes = MIN_OF(bytes, member->bytes);
    if (!limits_allow_memory(bytes, err))
        return NULL;
    g_autofree char *all = g_malloc((size_t)bytes + 1);
    return archive_stream(archive, member, bytes, copy_piece, &(char *){all}, err)
               ? g_bytes_new_take(g_steal_pointer(&all), (size_t)bytes)
               : NULL;
}
