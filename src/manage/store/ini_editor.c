#include "store/ini_editor.h"

#include <string.h>

#include "base/typed.h"
#include "settings/ini_file.h"
#include "settings/keys.h"

struct line {
    enum ini_line_kind kind;
    char *raw;     /* as in the file, without the line ending; NULL once the line is deleted */
    char *section; /* in lower case */

    /* These describe a setting, or a comment that is a setting with a '#' or ';' in front. */
    char *key;
    char *typed;     /* all that follows the '=' */
    int lead_length; /* of raw, up to and including the '=' */
    bool is_free_text;
};

static void free_line(void *memory) {
    struct line *line = memory;
    g_free(line->raw);
    g_free(line->section);
    g_free(line->key);
    g_free(line->typed);
    g_free(line);
}

static bool is_free_text(const struct setting_key *key) {
    return key && key->rule.type->is_free_text && strcmp(key->section, "schedule") != 0;
}

/* start is where the line begins in the text that was parsed. */
static void describe_line(struct line *line, struct ini_line parsed, const char *start) {
    line->kind = parsed.kind;
    line->section = g_strstrip(g_ascii_strdown(parsed.section, -1));
    if (parsed.kind == INI_COMMENT)
        ini_line_read(&(char *){parsed.text + 1}, &parsed);
    if (parsed.kind != INI_SETTING)
        return;
    char key[SETTING_NAME_SIZE];
    line->is_free_text = is_free_text(settings_name_key(parsed.section, parsed.name, key));
    line->key = g_strdup(key);
    line->typed = g_strdup(parsed.value);
    line->lead_length = (int)(parsed.separator - start) + 1;
}

/* If the text is UTF-16 or rich text, kmspin obeys none of it, so every line counts as blank. */
static GPtrArray *read_lines(const char *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);
    g_autofree char *copy = g_strdup(text);
    bool is_plain = typed_plain_text(copy, strlen(copy));
    struct ini_line parsed = {0};
    char *unread = copy + (g_str_has_prefix(copy, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    while (*unread) {
        const char *start = unread;
        ini_line_read(&unread, &parsed);
        struct line *line = g_new0(struct line, 1);
        line->raw =
            g_strdelimit(g_strndup(text + (start - copy), (size_t)(unread - start)), "\r\n", '\0');
        if (is_plain)
            describe_line(line, parsed, start);
        g_ptr_array_add(lines, line);
    }
    return lines;
}

static char *join_lines(const GPtrArray *lines, const char *old) {
    const char *ending = strstr(old, "\r\n") ? "\r\n" : strchr(old, '\r') ? "\r" : "\n";
    GString *text = g_string_new(g_str_has_prefix(old, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = lines->pdata[i];
        if (line->raw)
            g_string_append_printf(text, "%s%s", line->raw, ending);
    }
    return g_string_free(text, FALSE);
}

static char *value_of(const char *typed, bool is_free) {
    g_autofree char *copy = g_strdup(typed);
    return g_strdup(is_free ? typed_text(copy) : typed_token(copy));
}

static bool reads_as(const char *typed, const char *value, bool is_free) {
    g_autofree char *read = value_of(typed, is_free);
    return strcmp(read, value) == 0;
}

GHashTable *ini_editor_values(const char *text) {
    GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) lines = read_lines(text);
    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = lines->pdata[i];
        if (line->kind == INI_SETTING)
            g_hash_table_insert(values, g_strdup(line->key),
                                value_of(line->typed, line->is_free_text));
    }
    return values;
}

/* The comment after a value, with the spaces before it. That is the longest end of the line that
 * can be cut off without changing the value. */
static const char *comment_of(const struct line *line) {
    g_autofree char *value = value_of(line->typed, line->is_free_text);
    for (const char *mark = line->typed; *mark && (mark = strpbrk(mark + 1, "#;"));) {
        g_autofree char *start = g_strndup(line->typed, (size_t)(mark - line->typed));
        if (reads_as(start, value, line->is_free_text))
            return line->typed + strlen(g_strchomp(start));
    }
    return "";
}

/* Finds the plainest way to type the value so that it reads back the same, and keeps the comment
 * if it can. A number or a keyword is written as it came, and is checked when the file is read. */
static char *spell(const char *value, const char *comment, bool is_free) {
    static const char *const quotes[][2] = {{"", ""},   {"\"", "\""}, {"'", "'"},
                                            {"“", "”"}, {"‘", "’"},   {"«", "»"}};
    for (int i = 0; i < 2 * COUNT_OF(quotes); i++) {
        const char *const *pair = quotes[i % COUNT_OF(quotes)];
        g_autofree char *typed =
            g_strconcat(pair[0], value, pair[1], i < COUNT_OF(quotes) ? comment : "", NULL);
        if (!is_free || reads_as(typed, value, true))
            return g_steal_pointer(&typed);
    }
    return NULL;
}

static bool change_line(struct line *line, const char *value) {
    const char *comment = comment_of(line);
    g_autofree char *old = g_steal_pointer(&line->raw);
    if (!value[0]) {
        line->raw = comment[0] ? g_strchug(g_strdup(comment)) : NULL;
        return true;
    }
    g_autofree char *typed = spell(value, comment, line->is_free_text);
    if (typed)
        line->raw = g_strdup_printf("%.*s %s", line->lead_length, old, typed);
    return typed;
}

/* The index of the line after which a new key goes: the comment that shows the key's default, or
 * else the section's last key or its heading. Returns -1 if there is no such section. */
static int find_place(const GPtrArray *lines, const char *section, const char *key) {
    int place = -1;
    for (int i = 0; i < (int)lines->len; i++) {
        const struct line *line = lines->pdata[i];
        if (line->kind == INI_BLANK || strcmp(line->section, section) != 0)
            continue;
        if (g_strcmp0(line->key, key) == 0)
            return i;
        if (line->kind != INI_COMMENT)
            place = i;
    }
    return place;
}

/* Takes over raw. An index of -1 is the end. */
static void insert_line(GPtrArray *lines, int index, char *raw) {
    struct line *line = g_new0(struct line, 1);
    line->raw = raw;
    g_ptr_array_insert(lines, index, line);
}

static bool add_setting(GPtrArray *lines, const char *key, const char *value, bool is_free) {
    g_autofree char *typed = spell(value, "", is_free);
    if (!typed)
        return false;
    g_autofree char *section = g_strndup(key, strcspn(key, "."));
    int place = find_place(lines, section, key);
    if (place < 0)
        insert_line(lines, -1, g_strdup_printf("[%s]", section));
    insert_line(lines, place < 0 ? -1 : place + 1,
                g_strdup_printf("%s = %s", key + strlen(section) + 1, typed));
    return true;
}

char *ini_editor_set(const char *text, const char *typed_key, const char *value) {
    char key[SETTING_NAME_SIZE];
    bool is_free = is_free_text(settings_name_key("", typed_key, key)), is_set = false;
    g_autoptr(GPtrArray) lines = read_lines(text);
    /* If several lines set the key, the last line wins. It is changed, and the others go. */
    for (guint i = lines->len; i-- > 0;) {
        struct line *line = lines->pdata[i];
        if (line->kind != INI_SETTING || strcmp(line->key, key) != 0)
            continue;
        if (!change_line(line, is_set ? "" : value))
            return NULL;
        is_set = true;
    }
    if (!is_set && value[0] && !add_setting(lines, key, value, is_free))
        return NULL;
    return join_lines(lines, text);
}

char *ini_editor_set_all(const char *old, GHashTable *values) {
    char *text = g_strdup(old);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(values), (GCompareFunc)strcmp);
    for (const GList *each = keys; each; each = each->next) {
        const char *key = each->data;
        bool has_section = key[0] != '.';
        char *edited =
            has_section ? ini_editor_set(text, key, g_hash_table_lookup(values, key)) : NULL;
        if (edited) {
            g_free(text);
            text = edited;
        }
    }
    return text;
}
