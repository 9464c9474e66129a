#include "remote/ini_editor.h"

#include <string.h>

#include "settings/keys.h"
#include "settings/typed.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct line {
    char *text;    /* without its ending */
    char *section; /* that it lies in, in lower case */
    char *key;     /* that it sets, or would without its '#'; or NULL */
    bool is_comment, is_heading;
};

static void free_line(void *memory) {
    struct line *line = memory;
    g_free(line->text);
    g_free(line->section);
    g_free(line->key);
    g_free(line);
}

/* In the table's own spelling, if it is there. */
static char *key_of(const char *section, const char *typed) {
    g_autofree char *whole = g_ascii_strdown(typed, -1);
    bool is_date = strcmp(section, "schedule") == 0 && g_ascii_isdigit(whole[0]);
    char *dot = is_date                                ? NULL
                : g_str_has_prefix(whole, "schedule.") ? strchr(whole, '.')
                                                       : strrchr(whole, '.');
    if (dot)
        *dot = '\0';
    const char *name = typed_trim(dot ? dot + 1 : whole);
    section = dot ? typed_trim(whole) : section;
    const struct setting_key *known = setting_key_find(section, name);
    return g_strconcat(section, ".", known ? known->name : name, NULL);
}

static struct line *read_line(const char *text, const char *section) {
    struct line *line = g_new0(struct line, 1);
    g_autofree char *copy = g_strdup(text);
    line->text = g_strdup(text);
    char *start = typed_trim(copy);
    line->is_heading = start[0] == '[';
    line->is_comment = start[0] == '#' || start[0] == ';';
    start += line->is_heading || line->is_comment;
    char *end = start + strcspn(start, line->is_heading ? "]" : "=:");
    bool has_key = !line->is_heading && *end;
    *end = '\0';
    line->section = line->is_heading ? g_ascii_strdown(typed_trim(start), -1) : g_strdup(section);
    line->key = has_key ? key_of(section, typed_trim(start)) : NULL;
    return line;
}

static const char *ending_of(const char *text) {
    return strstr(text, "\r\n") ? "\r\n" : strchr(text, '\r') ? "\r" : "\n";
}

static GPtrArray *read_lines(const char *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);
    const char *section = "";
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    while (*text) {
        g_autofree char *own = g_strndup(text, strcspn(text, "\r\n"));
        text += strlen(own);
        text += g_str_has_prefix(text, "\r\n") ? 2 : *text != '\0';
        struct line *line = read_line(own, section);
        section = line->section;
        g_ptr_array_add(lines, line);
    }
    return lines;
}

static bool is_free_text(const char *key) {
    g_autofree char *section = g_strndup(key, strcspn(key, "."));
    const struct setting_key *known = setting_key_find(section, key + strlen(section) + 1);
    return known && known->rule.type->is_free_text;
}

static const char *value_of(const struct line *line) {
    return line->text + strcspn(line->text, "=:") + 1;
}

/* The comment after a value, with the spaces before it. Empty if there is none. */
static const char *comment_of(const struct line *line) {
    const char *value = value_of(line) + strspn(value_of(line), " \t");
    const char *close = value[0] == '"' ? strchr(value + 1, '"') : NULL;
    const char *mark = close                                  ? strpbrk(close, "#;")
                       : value[0] && !is_free_text(line->key) ? strpbrk(value + 1, "#;")
                                                              : NULL;
    while (mark && strchr(" \t", mark[-1]))
        mark--;
    return mark ? mark : "";
}

/* Free text takes in all of its line, unless it is quoted. */
static void change_line(struct line *line, const char *value) {
    const char *comment = comment_of(line);
    char *text;
    if (!value[0])
        text = comment[0] ? g_strdup(comment + strspn(comment, " \t")) : NULL;
    else if (!comment[0] || !is_free_text(line->key))
        text = g_strdup_printf("%.*s %s%s", (int)(value_of(line) - line->text), line->text, value,
                               comment);
    else
        text = g_strdup_printf("%.*s \"%s\"%s", (int)(value_of(line) - line->text), line->text,
                               value, strchr(value, '"') ? "" : comment);
    g_free(line->text);
    line->text = text;
}

/* After the comment that shows its default, or else after its section's heading or last key. */
static void add_line(GPtrArray *lines, const char *key, const char *value) {
    g_autofree char *section = g_strndup(key, strcspn(key, "."));
    int after = -1;
    bool is_placed = false;
    for (guint i = 0; i < lines->len && !is_placed; i++) {
        const struct line *line = lines->pdata[i];
        is_placed = strcmp(line->section, section) == 0 && g_strcmp0(line->key, key) == 0;
        if (strcmp(line->section, section) == 0 &&
            (is_placed || line->is_heading || (line->key && !line->is_comment)))
            after = (int)i;
    }
    g_autofree char *heading = g_strdup_printf("[%s]", section);
    g_autofree char *text = g_strdup_printf("%s = %s", key + strlen(section) + 1, value);
    if (after < 0)
        g_ptr_array_add(lines, read_line(heading, ""));
    g_ptr_array_insert(lines, after < 0 ? -1 : after + 1, read_line(text, section));
}

char *ini_editor_set(const char *text, const char *typed_key, const char *value) {
    g_autoptr(GPtrArray) lines = read_lines(text);
    g_autofree char *key = key_of("", typed_key);
    bool is_set = false;
    for (guint i = lines->len; i-- > 0;) { /* the last is the one that counts */
        struct line *line = lines->pdata[i];
        if (line->is_comment || g_strcmp0(line->key, key) != 0)
            continue;
        change_line(line, is_set ? "" : value);
        is_set = true;
    }
    if (!is_set && value[0])
        add_line(lines, key, value);
    GString *joined = g_string_new(g_str_has_prefix(text, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
    for (guint i = 0; i < lines->len; i++)
        if (((struct line *)lines->pdata[i])->text)
            g_string_append_printf(joined, "%s%s", ((struct line *)lines->pdata[i])->text,
                                   ending_of(text));
    return g_string_free(joined, FALSE);
}

GHashTable *ini_editor_values(const char *text) {
    GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) lines = read_lines(text);
    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = lines->pdata[i];
        if (!line->key || line->is_comment)
            continue;
        g_autofree char *value = g_strdup(value_of(line));
        g_hash_table_insert(values, g_strdup(line->key),
                            g_strdup((is_free_text(line->key) ? typed_text : typed_token)(value)));
    }
    return values;
}
