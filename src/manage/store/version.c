#include "store/version.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "content/names.h"
#include "store/tree.h"

#define GROUP "delivery"

char *version_path(const struct store *store, int number, const char *name) {
    return g_strdup_printf("%s/%d%s%s", store->folder, number, name ? "/" : "", name ? name : "");
}

bool version_has(const struct store *store, int number, const char *name) {
    g_autofree char *path = version_path(store, number, name);
    return lstat(path, &(struct stat){0}) == 0;
}

static int by_value(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

GArray *version_numbers_in(const char *folder) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        guint64 number;
        if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT - 1, &number, NULL))
            g_array_append_vals(numbers, &(int){(int)number}, 1);
    }
    g_array_sort(numbers, by_value);
    return numbers;
}

bool version_read(const struct store *store, int number, struct version *version,
                  struct error *err) {
    g_autofree char *path = version_path(store, number, VERSION_RECORD);
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL);
    *version = (struct version){.number = number,
                                .format = g_key_file_get_integer(record, GROUP, "format", NULL),
                                .previous = g_key_file_get_integer(record, GROUP, "previous", NULL),
                                .restored_from =
                                    g_key_file_get_integer(record, GROUP, "restored_from", NULL),
                                .time_s = g_key_file_get_int64(record, GROUP, "time", NULL),
                                .is_edited = version_has(store, number, VERSION_EDITED),
                                .files = g_key_file_get_int64(record, GROUP, "files", NULL),
                                .bytes = g_key_file_get_int64(record, GROUP, "bytes", NULL),
                                .missing = g_key_file_get_integer(record, GROUP, "missing", NULL)};
    g_autofree char *from = g_key_file_get_string(record, GROUP, "from", NULL);
    text_format(version->from, sizeof version->from, "%s", from ? from : "");
    g_autofree char *source = g_key_file_get_string(record, GROUP, "source", NULL);
    text_format(version->source, sizeof version->source, "%s", source ? source : "");
    g_auto(GStrv) names = g_key_file_get_string_list(record, GROUP, "names", NULL, NULL);
    for (int i = 0; names && i < VERSION_NAMES_MAX && names[i]; i++)
        text_format(version->names[i], sizeof version->names[i], "%s", names[i]);
    if (version->format >= 1 && version->format <= VERSION_FORMAT)
        return true;
    if (!version_has(store, number, NULL))
        return error_system(err, ENOENT, "version %d", number);
    return error_set(err,
                     "%s is damaged, or from a later release; download your pictures, and write "
                     "the image again",
                     path);
}

bool version_write(struct transaction *transaction, const char *folder,
                   const struct version *version, struct error *err) {
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_set_integer(record, GROUP, "format", VERSION_FORMAT);
    g_key_file_set_string(record, GROUP, "from", version->from);
    g_key_file_set_string(record, GROUP, "source", version->source);
    g_key_file_set_integer(record, GROUP, "previous", version->previous);
    g_key_file_set_integer(record, GROUP, "restored_from", version->restored_from);
    g_key_file_set_int64(record, GROUP, "time", version->time_s);
    g_key_file_set_int64(record, GROUP, "files", version->files);
    g_key_file_set_int64(record, GROUP, "bytes", version->bytes);
    g_key_file_set_integer(record, GROUP, "missing", version->missing);
    const char *names[VERSION_NAMES_MAX];
    size_t count = 0;
    for (; count < VERSION_NAMES_MAX && version->names[count][0]; count++)
        names[count] = version->names[count];
    g_key_file_set_string_list(record, GROUP, "names", names, count);

    g_autofree char *data = g_key_file_to_data(record, NULL, NULL);
    g_autoptr(GString) text = g_string_new(data);
    g_autofree char *path = g_build_filename(folder, VERSION_RECORD, NULL),
                    *edited = g_build_filename(folder, VERSION_EDITED, NULL);
    return (!version->is_edited || transaction_mark(transaction, edited, err)) &&
           transaction_write(transaction, path, text, NULL, err);
}

void version_count(struct version *version, const char *content) {
    g_autoptr(GArray) entries = tree_list(content, &(struct error){0});
    version->files = version->bytes = 0;
    memset(version->names, 0, sizeof version->names);
    for (guint i = 0, named = 0; entries && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        version->files += !entry->is_folder;
        version->bytes += entry->bytes;
        if (named == VERSION_NAMES_MAX || entry->is_folder || !name_is_playable(entry->path))
            continue;
        text_format(version->names[named], sizeof version->names[named], "%s", entry->path);
        text_make_printable(version->names[named++]);
    }
}

int64_t version_time_now(void) {
    time_t now = time(NULL);
    return now > PLAUSIBLE_WALL_S ? now : 0;
}
