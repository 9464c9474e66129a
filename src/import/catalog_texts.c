#include "import/catalog_texts.h"

#include <string.h>

#include "import/limits.h"
#include "import/vfs.h"
#include "settings/settings.h"
#include "settings/typed.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void catalog_record(struct result *result, enum catalog_tag tag, const char *text) {
    result_append(result, &(char){(char)tag}, 1);
    result_append(result, text, strlen(text) + 1);
}

/* Links have been checked as the folder was listed. */
static char *read_text(struct result *result, const char *path, bool strictly) {
    struct error err;
    result_depend_on(result, path);
    g_autoptr(GBytes) file = vfs_read_head(path, "", SETTINGS_MAX_BYTES + 1, &err);
    if (!file && strcmp(err.text, EMPTY_FILE) == 0)
        return g_strdup("");
    if (!file) {
        result_go_without(result, &err);
        result_note_about(result, path, err.text);
        return NULL;
    }
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    if (size > SETTINGS_MAX_BYTES) {
        result_note(result, "%s: over the limit of %d kB; is this the right file?", path,
                    (int)(SETTINGS_MAX_BYTES / 1024));
        return NULL;
    }
    char *text = memcpy(g_malloc0(size + 1), bytes, size);
    if (!typed_plain_text(text, size) || g_str_has_prefix(text, "\xff\xfe") ||
        (strictly && !g_utf8_validate(text, -1, NULL))) {
        result_note(result, "%s: this is not plain UTF-8 text; save it as UTF-8", path);
        g_clear_pointer(&text, g_free);
    }
    return text;
}

char *catalog_read_settings(struct result *result, const char *path) {
    return read_text(result, path, false);
}

void catalog_add_settings(struct result *result, const char *path, const char *text) {
    catalog_record(result, TAG_SETTINGS_PATH, path);
    catalog_record(result, TAG_SETTINGS, text);
    static struct item_settings scratch;
    struct problems problems = {0};
    item_settings_apply_text(&scratch, text, path, &problems);
    for (int i = 0; i < problems.count; i++)
        catalog_record(result, TAG_SETTINGS_PROBLEM, problems.all[i].text);
    problems_clear(&problems);

    struct schedule schedule;
    folder_schedule_read(&schedule, text);
    if (!schedule_is_always_open(&schedule))
        catalog_record(result, TAG_SCHEDULED, "");
}

/* Spaces that cannot be seen, no-break ones too, would move a line off centre. */
static char *trim_lines(const char *text) {
    GString *trimmed = g_string_new(NULL);
    size_t seen = 0; /* up to the last character that is no space */
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        bool is_space = *at != '\n' && g_unichar_isspace(g_utf8_get_char(at));
        if (*at == '\n')
            g_string_truncate(trimmed, seen);
        if (!is_space || (trimmed->len > 0 && trimmed->str[trimmed->len - 1] != '\n'))
            g_string_append_len(trimmed, at, g_utf8_next_char(at) - at);
        seen = is_space ? seen : trimmed->len;
    }
    return g_strstrip(g_string_free(g_string_truncate(trimmed, seen), FALSE));
}

void catalog_add_caption(struct result *result, enum catalog_tag tag, const char *path) {
    g_autofree char *text = read_text(result, path, true);
    if (!text)
        return;
    g_autoptr(GString) caption = g_string_new(text + 3 * g_str_has_prefix(text, BYTE_ORDER_MARK));
    g_string_replace(caption, "\r\n", "\n", 0);
    g_strdelimit(caption->str, "\r", '\n');
    g_autofree char *trimmed = trim_lines(caption->str);
    if (strlen(trimmed) < CAPTION_SIZE)
        catalog_record(result, tag, trimmed);
    else
        result_note(result, "%s: over the limit of %d bytes; shorten it", path, CAPTION_SIZE - 1);
}
