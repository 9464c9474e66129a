#include "picture/svg/fonts.h"

#include "picture/font.h"

#define FAMILIES_MAX 100
#define LETTERS_MAX_BYTES 4096

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GHashTable *svg_fonts_start(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
}

void svg_fonts_add(GHashTable *texts, const char *families, const char *letters) {
    GString *known = g_hash_table_lookup(texts, families);
    if (!known && g_hash_table_size(texts) < FAMILIES_MAX)
        g_hash_table_insert(texts, g_strdup(families), known = g_string_new(NULL));
    if (known && known->len < LETTERS_MAX_BYTES)
        g_string_append(known, letters);
}

/* An author who lists several fonts accepts any of them. A generic family such as "serif" counts
 * only if it comes first, as later in the list it is a last resort. */
static bool has_one_of(char **names) {
    static const char *const general[] = {
        "serif",     "sans-serif",    "sans",          "monospace", "cursive",      "fantasy",
        "system-ui", "-apple-system", "ui-sans-serif", "ui-serif",  "ui-monospace", NULL};
    for (int i = 0; names[i]; i++) {
        const char *name = g_strstrip(g_strdelimit(names[i], "\"'", ' '));
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (g_strv_contains(general, lower) ? i == 0 : font_is_installed(name))
            return true;
    }
    return !names[0];
}

void svg_fonts_check(GHashTable *texts, const char *path, struct result *result) {
    if (g_hash_table_size(texts) == 0)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    font_add_folder(result, folder);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, texts);
    for (void *families, *letters; g_hash_table_iter_next(&iterator, &families, &letters);) {
        g_auto(GStrv) names = g_strsplit(families, ",", 16);
        if (!has_one_of(names))
            result_note(result, path,
                        "the font \"%.60s\" is missing, so another stands in; convert the text to "
                        "outlines, or copy the font's file beside it",
                        names[0]);
        if (!font_has_letters(((GString *)letters)->str))
            result_note(result, path,
                        "no font has all the characters of its text; convert the text to outlines");
    }
    font_depend_on_installed(result);
}
