#include "store/ini_editor.h"

#include <string.h>

#include "base/typed.h"
#include "settings/ini_file.h"
#include "settings/keys.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A line that sets a key. */
struct assignment {
    guint index; /* of its line, from 0 */
    char key[SETTING_NAME_SIZE];
    char *section; /* of the heading that it lies under, in lower case */
    char *typed;   /* all that follows the '=' */
    bool is_free_text;
};

static void clear_assignment(void *memory) {
    g_free(((struct assignment *)memory)->section);
    g_free(((struct assignment *)memory)->typed);
}

static bool is_free_text(const struct setting_key *key) {
    return key && key->rule.type->is_free_text && strcmp(key->section, "schedule") != 0;
}

static bool add_assignment(void *all, const struct ini_setting *setting, struct error *) {
    struct assignment line = {(guint)setting->line - 1,
                              .section = g_strstrip(g_ascii_strdown(setting->section, -1)),
                              .typed = g_strdup(setting->value)};
    line.is_free_text = is_free_text(settings_name_key(setting->section, setting->name, line.key));
    g_array_append_val((GArray *)all, line);
    return true;
}

static GArray *read_assignments(const char *text) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    g_array_set_clear_func(all, clear_assignment);
    struct problems passed_over = {0};
    ini_file_read(text, strlen(text), "", (struct ini_listener){all, add_assignment, NULL, false},
                  &passed_over);
    problems_clear(&passed_over);
    return all;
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
    g_autoptr(GArray) all = read_assignments(text);
    for (guint i = 0; i < all->len; i++) {
        const struct assignment *line = &g_array_index(all, struct assignment, i);
        g_hash_table_insert(values, g_strdup(line->key), value_of(line->typed, line->is_free_text));
    }
    return values;
}

/* The longest end of the line that changes nothing of its value, with the spaces before it. */
static const char *comment_of(const struct assignment *line) {
    g_autofree char *value = value_of(line->typed, line->is_free_text);
    for (const char *mark = line->typed; *mark && (mark = strpbrk(mark + 1, "#;"));) {
        g_autofree char *start = g_strndup(line->typed, (size_t)(mark - line->typed));
        if (reads_as(start, value, line->is_free_text))
            return line->typed + strlen(g_strchomp(start));
    }
    return "";
}

/* The plainest way to type the value that reads back as it, with the comment if that can stay. A
 * number or a word is written as it came, for the parser to judge. */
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

/* They are numbered as the parser numbers them. */
static GPtrArray *split_lines(const char *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length + (g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    return lines;
}

static char *join_lines(const GPtrArray *lines, const char *old) {
    const char *ending = strstr(old, "\r\n") ? "\r\n" : strchr(old, '\r') ? "\r" : "\n";
    GString *text = g_string_new(g_str_has_prefix(old, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
    for (guint i = 0; i < lines->len; i++)
        if (lines->pdata[i])
            g_string_append_printf(text, "%s%s", (char *)lines->pdata[i], ending);
    return g_string_free(text, FALSE);
}

static bool change_line(GPtrArray *lines, const struct assignment *line, const char *value) {
    const char *comment = comment_of(line);
    g_autofree char *old = g_steal_pointer(&lines->pdata[line->index]);
    if (!value[0]) {
        lines->pdata[line->index] = comment[0] ? g_strchug(g_strdup(comment)) : NULL;
        return true;
    }
    g_autofree char *typed = spell(value, comment, line->is_free_text);
    if (typed)
        lines->pdata[line->index] =
            g_strdup_printf("%.*s %s", (int)strcspn(old, "=:") + 1, old, typed);
    return typed;
}

/* The line after which a new key goes: the comment that shows its default, or else its section's
 * last key or heading. To find those, the parser reads the lines with the comment marks taken off,
 * and with a key put after each heading and setting. Returns -1 if there is no such section. */
static int find_place(const GPtrArray *lines, const char *key) {
    g_autoptr(GString) bare = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *copy = g_strdup(lines->pdata[i]);
        const char *line = typed_trim(copy);
        bool is_comment = line[0] == '#' || line[0] == ';';
        g_string_append_printf(bare, "%s\n%s\n", line + (is_comment && !strchr(line, '[')),
                               is_comment || !line[0] ? "" : "key=");
    }
    g_autoptr(GArray) all = read_assignments(bare->str);
    g_autofree char *section = g_strndup(key, strcspn(key, "."));
    int place = -1;
    for (guint i = 0; i < all->len; i++) {
        const struct assignment *line = &g_array_index(all, struct assignment, i);
        if (strcmp(line->section, section) != 0)
            continue;
        if (strcmp(line->key, key) == 0)
            return (int)line->index / 2;
        place = line->index % 2 ? (int)line->index / 2 : place;
    }
    return place;
}

static bool add_line(GPtrArray *lines, const char *key, const char *value, bool is_free) {
    g_autofree char *typed = spell(value, "", is_free);
    if (!typed)
        return false;
    int place = find_place(lines, key), length = (int)strcspn(key, ".");
    if (place < 0)
        g_ptr_array_add(lines, g_strdup_printf("[%.*s]", length, key));
    g_ptr_array_insert(lines, place < 0 ? -1 : place + 1,
                       g_strdup_printf("%s = %s", key + length + 1, typed));
    return true;
}

char *ini_editor_set(const char *text, const char *typed_key, const char *value) {
    char key[SETTING_NAME_SIZE];
    bool is_free = is_free_text(settings_name_key("", typed_key, key)), is_set = false;
    g_autoptr(GPtrArray) lines = split_lines(text);
    g_autoptr(GArray) all = read_assignments(text);
    for (guint i = all->len; i-- > 0;) { /* the last is the one that counts */
        const struct assignment *line = &g_array_index(all, struct assignment, i);
        if (strcmp(line->key, key) != 0)
            continue;
        if (!change_line(lines, line, is_set ? "" : value))
            return NULL;
        is_set = true;
    }
    if (!is_set && value[0] && !add_line(lines, key, value, is_free))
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
