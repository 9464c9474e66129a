#include "catalog/catalog_texts.h"

#include <string.h>

#include "base/typed.h"
#include "files/limits.h"
#include "files/vfs.h"
#include "settings/settings.h"

#define NOT_UTF8 "this is not plain UTF-8 text; save it as UTF-8 (in Notepad: Save As, Encoding)"

void catalog_record(struct result *result, enum catalog_tag tag, const char *text) {
    result_append(result, &(char){(char)tag}, 1);
    result_append(result, text, strlen(text) + 1);
}

void catalog_leave_out(struct result *result, const char *path, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *why = g_strdup_vprintf(format, args);
    va_end(args);
    catalog_record(result, TAG_SIDECAR, path);
    catalog_record(result, TAG_WHY, why);
    result_remark(result, "%s: left out, as %s", path, why);
}

/* No root is given, as links were checked when the folder was listed. */
GString *catalog_read_text(struct result *result, const char *path, struct error *err) {
    result_depend_on(result, path);
    g_autoptr(GBytes) file = vfs_read_head(path, "", SETTINGS_MAX_BYTES + 1, err);
    if (file)
        return g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    if (strcmp(err->text, EMPTY_FILE) == 0)
        return g_string_new("");
    result_go_without(result, err);
    return NULL;
}

bool catalog_check_text(GString *text, struct error *err) {
    if (text->len > SETTINGS_MAX_BYTES)
        return error_set(err, "over the limit of %d kB; is this the right file?",
                         (int)(SETTINGS_MAX_BYTES / 1024));
    return typed_plain_text(text->str, text->len) || error_set(err, NOT_UTF8);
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
    struct error err;
    g_autoptr(GString) file = catalog_read_text(result, path, &err);
    if (!file || !catalog_check_text(file, &err) ||
        !(g_utf8_validate(file->str, -1, NULL) || error_set(&err, NOT_UTF8))) {
        result_problem(result, ABOUT(PROBLEM_CAPTION, path), "%s", err.text);
        return;
    }
    const char *text = file->str;
    g_autoptr(GString) caption = g_string_new(text + 3 * g_str_has_prefix(text, BYTE_ORDER_MARK));
    g_string_replace(caption, "\r\n", "\n", 0);
    g_strdelimit(caption->str, "\r", '\n');
    g_autofree char *trimmed = trim_lines(caption->str);
    if (text_count_characters(trimmed) <= CAPTION_MAX_CHARACTERS)
        catalog_record(result, tag, trimmed);
    else
        result_problem(result, ABOUT(PROBLEM_CAPTION, path),
                       "over the limit of %d characters; shorten it", CAPTION_MAX_CHARACTERS);
}
