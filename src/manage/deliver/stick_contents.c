#include "deliver/stick_contents.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/names.h"
#include "store/password.h"
#include "store/tree.h"

#define PASSWORD_FILE_MAX_BYTES 4096

static bool check_password(const char *top, const char *password, struct error *err) {
    char path[PATH_MAX];
    size_t size;
    if (!name_find_typed(top, "password", path))
        return error_set(err, "it has no password.txt; put one at the top of the stick, with "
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

/* A browser may have called it "kmspin (1).zip". */
static bool is_named_as_backup(const char *name) {
    return path_is_zip(name) &&
           g_ascii_strncasecmp(name, SHOW_FOLDER_NAME, strlen(SHOW_FOLDER_NAME)) == 0;
}

/* Adds the folder's zips that are backups, whatever they are called, and any that are named like a
 * backup. */
static void add_backups(GPtrArray *backups, const char *folder, const char *top) {
    struct error ignored;
    g_autoptr(GPtrArray) names = tree_names(folder, &ignored);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!path_is_zip(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            !file_is_within(path, top))
            continue;
        g_autoptr(source_handle) backup = source_open_backup(path, &ignored);
        if (backup || is_named_as_backup(names->pdata[i]))
            g_ptr_array_add(backups, g_steal_pointer(&path));
    }
}

static struct source *open_backup(const GPtrArray *backups, struct error *err) {
    if (backups->len > 1) {
        error_set(err, "it has two backups, %s and %s; leave only one on it",
                  path_name(backups->pdata[0]), path_name(backups->pdata[1]));
        return NULL;
    }
    struct source *backup = source_open_backup(backups->pdata[0], err);
    if (!backup)
        error_prefix(err, "%s", path_name(backups->pdata[0]));
    return backup;
}

bool stick_is_allowed(const char *top, const struct setup *setup, struct error *err) {
    return setup->sticks != STICKS_WITH_PASSWORD || check_password(top, setup->password, err);
}

struct source *stick_contents_open(const char *top, const struct setup *setup,
                                   struct problems *problems, struct error *err) {
    char path[PATH_MAX];
    bool has_folder = name_find_typed(top, SHOW_FOLDER_NAME, path) && file_is_within(path, top) &&
                      g_file_test(path, G_FILE_TEST_IS_DIR);
    bool is_allowed = stick_is_allowed(top, setup, err);
    if (!is_allowed && has_folder)
        return NULL;
    if (!is_allowed) {
        /* Without the password, no zip on the stick is opened. */
        if (!name_find_typed(top, "password", path))
            error_set(err, "it has no folder named kmspin, and no password.txt; put both on it");
        return NULL;
    }
    g_autoptr(source_handle) folder = has_folder ? source_open_folder(path, err) : NULL;
    if (has_folder && !folder)
        return NULL;
    g_autoptr(GPtrArray) backups = g_ptr_array_new_with_free_func(g_free);
    if (folder)
        add_backups(backups, path, top);
    bool has_own = folder && (source_count_media(folder) > backups->len ||
                              (backups->len == 0 && folder->settings.digest));
    if (has_own || backups->len == 0)
        add_backups(backups, top, top);
    for (guint i = 0; has_own && i < backups->len; i++)
        problems_add(problems, ABOUT(PROBLEM_UNPLAYABLE, path_name(backups->pdata[i])),
                     "this backup was not restored, as the kmspin folder has other files; to "
                     "restore it, take those off the stick");
    if (has_own)
        return g_steal_pointer(&folder);
    if (backups->len > 0)
        return open_backup(backups, err);
    error_set(err, folder ? "its kmspin folder is empty, or has only texts; put your pictures in it"
                          : "it has no folder named kmspin; put your pictures in one");
    err->code = folder ? 0 : ENODATA;
    return NULL;
}
