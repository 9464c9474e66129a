#include "update/choice.h"

#include <string.h>

#include "base/image.h"
#include "store/durable.h"
#include "update/drive.h"

#define ID_PATTERN "[0-9a-f]{8}"
#define ENTRIES "loader/entries"
#define PREFIX_FILE "system.txt"

static char *first_group(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The owner edits the factory system's kernel arguments, so every system starts from those. */
static char *kernel_arguments(json_object *release, const char *factory_file, const char *pattern) {
    g_autofree char *text = drive_read(factory_file), *own = first_group(pattern, text);
    GString *line = g_string_new(own ? g_strstrip(own) : json_get_text(release, "arguments"));
    g_auto(GStrv) more = g_strsplit(json_get_text(release, "more_arguments"), " ", 0);
    for (char **word = more; *word; word++)
        if (**word && !text_has_word(line->str, *word))
            g_string_append_printf(line, " %s", *word);
    return g_string_free(line, FALSE);
}

/* Removes the folder's entries that match the pattern, except the two that are to be kept. */
static bool remove_matches(const char *folder, const char *pattern, const char *one,
                           const char *other, struct error *err) {
    g_autofree char *path = drive_path(folder);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    bool ok = true;
    for (const char *name; ok && listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0) && g_strcmp0(name, one) != 0 &&
            g_strcmp0(name, other) != 0)
            ok = drive_remove(inner, err);
    }
    return ok;
}

/* ---- A PC. systemd-boot starts the entry with the highest version, and prefers any entry with a
 * sort key to the factory's entry. It counts down the "+1" in a name as it starts that entry, and
 * then passes over the entry. It also passes over an entry whose kernel is missing. ---- */

static char *entry_name(json_object *release, bool is_trial) {
    return release ? g_strdup_printf("kmspin-%s%s.conf", release_id(release), is_trial ? "+1" : "")
                   : NULL;
}

static bool put_entry(json_object *release, bool is_trial, struct error *err) {
    if (!release)
        return true;
    const char *id = release_id(release);
    g_autofree char *file = entry_name(release, is_trial),
                    *name = g_build_filename(ENTRIES, file, NULL),
                    *arguments =
                        kernel_arguments(release, ENTRIES "/kmspin.conf", "^\\s*options\\s(.+)");
    g_autofree char *text =
        g_strdup_printf("title kmspin\r\nsort-key kmspin\r\nversion %d\r\n"
                        "linux /" KERNELS "/%s/vmlinuz\r\ninitrd /" KERNELS "/%s/initrd.img\r\n"
                        "options %s\r\n",
                        is_trial ? 2 : 1, id, id, arguments);
    return drive_put(name, text, err);
}

/* An entry that has been counted down is removed before the same entry is made again. */
static bool choose_by_entries(json_object *current, json_object *next, struct error *err) {
    g_autofree char *lasting = entry_name(current, false), *trial = entry_name(next, true);
    return put_entry(current, false, err) &&
           remove_matches(ENTRIES, "^kmspin-" ID_PATTERN ".*\\.conf$", lasting, trial, err) &&
           put_entry(next, true, err);
}

/* ---- A Raspberry Pi. Its config.txt includes PREFIX_FILE. The firmware looks for the kernel and
 * its other files under os_prefix, and ignores a prefix that has no kernel. It cannot count, so the
 * next system's initramfs sets the prefix back to the value of after_trial. ---- */

static bool put_command_line(json_object *release, struct error *err) {
    if (!release)
        return true;
    g_autofree char *name = g_build_filename(KERNELS, release_id(release), "cmdline.txt", NULL),
                    *arguments = kernel_arguments(release, "cmdline.txt", "(.+)"),
                    *text = g_strconcat(arguments, "\n", NULL);
    return drive_put(name, text, err);
}

static bool choose_by_prefix(json_object *current, json_object *next, struct error *err) {
    g_autofree char *before = drive_read(PREFIX_FILE);
    if (!current && !next && !before)
        return true;
    g_autofree char *lasting =
        current ? g_strdup_printf("os_prefix=" KERNELS "/%s/", release_id(current)) : g_strdup("");
    g_autoptr(GString) text = g_string_new(next ? "" : lasting);
    if (next)
        g_string_printf(text, "os_prefix=" KERNELS "/%s/\n#after_trial %s", release_id(next),
                        lasting);
    while (text->len < SECTOR_BYTES)
        g_string_append_c(text, '\n');
    return put_command_line(current, err) && put_command_line(next, err) &&
           drive_put(PREFIX_FILE, text->str, err);
}

bool choice_apply(const struct state *state, struct error *err) {
    bool is_pc = strcmp(json_get_text(state->running, "firmware"), "uefi") == 0;
    return (is_pc ? choose_by_entries : choose_by_prefix)(state_get(state, "current"),
                                                          state_get(state, "next"), err);
}

bool choice_remove_others(const struct state *state, struct error *err) {
    const char *current = release_id(state_get(state, "current")),
               *next = release_id(state_get(state, "next"));
    char folder[PATH_MAX];
    g_autoptr(GDir) listing = g_dir_open(image_path(IMAGE_SYSTEMS, folder), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *id = first_group("^(" ID_PATTERN ")\\.squashfs$", name),
                        *path = g_build_filename(folder, name, NULL);
        if (id && strcmp(id, current) != 0 && strcmp(id, next) != 0)
            durable_remove_all(path);
    }
    return remove_matches(KERNELS, "^" ID_PATTERN "$", current, next, err);
}
