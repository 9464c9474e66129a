#include "content/settings_names.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"

#define STEM "kmspin"

static bool take(const char **text, const char *word) {
    bool is_next = strncasecmp(*text, word, strlen(word)) == 0;
    *text += is_next ? strlen(word) : 0;
    return is_next;
}

/* The number that a browser, Finder or the page gives a second copy, as in " (1)", " 2" or "-3". */
static bool take_copy_number(const char **text) {
    const char *digits = *text + strspn(*text, " _-(");
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > 2)
        return false;
    *text = digits + count + (digits[count] == ')');
    return true;
}

struct spelling {
    bool is_understood; /* it is the stem, followed only by copy numbers and known extensions */
    bool says_settings; /* one of the extensions is that of a settings file */
    bool is_document;   /* one is that of a word processor */
};

static bool take_extension(const char **text, struct spelling *spelling) {
    const char *rest = *text + strspn(*text, "., _-");
    if (rest == *text)
        return false;
    if (take(&rest, "config") || take(&rest, "conf") || take(&rest, "ini") || take(&rest, "cfg"))
        spelling->says_settings = true;
    else if (take(&rest, "rtf") || take(&rest, "docx") || take(&rest, "doc") ||
             take(&rest, "odt") || take(&rest, "pages"))
        spelling->is_document = true;
    else if (!take(&rest, "txt"))
        return false;
    *text = rest;
    return true;
}

static struct spelling spelling_of(const char *name) {
    struct spelling spelling = {0};
    if (!take(&name, STEM) || !strpbrk(name, ".,"))
        return spelling;
    while (take_extension(&name, &spelling) || take_copy_number(&name))
        continue;
    spelling.is_understood = !name[strspn(name, " .")];
    return spelling;
}

bool settings_name_is_namesake(const char *path) {
    return strncasecmp(path_name(path), STEM, strlen(STEM)) == 0 && name_is_playable(path);
}

bool settings_name_may_hide(const char *path) {
    bool is_named_after_us = strcasestr(path_name(path), STEM) && !name_is_playable(path);
    return (name_is_text(path) || path_has_extension(path, ".rtf .md") || is_named_after_us) &&
           !name_is_about_content(path) && !path_has_extension(path, ".dpkg-dist .dpkg-old");
}

bool settings_name_is_likely(const char *path, bool has_namesake) {
    const char *name = path_name(path);
    struct spelling spelling = spelling_of(name);
    if (spelling.is_understood)
        return spelling.says_settings || !has_namesake;
    /* Such as "kmspin - Copy.conf" or "old kmspin.ini". */
    const char *stem = strcasestr(name, STEM);
    return stem && name_is_text(name) &&
           (strcasestr(stem, ".conf") || strcasestr(stem, ".ini") || strcasestr(stem, ".cfg"));
}

static bool can_be_obeyed(const char *path, bool has_namesake) {
    struct spelling spelling = spelling_of(path_name(path));
    return spelling.is_understood && !spelling.is_document &&
           settings_name_is_likely(path, has_namesake);
}

/* The documented name comes first, then the shorter name, and then the alphabet decides. */
static bool is_preferred(const char *path, const char *other) {
    if (name_is(path, SETTINGS_NAME) != name_is(other, SETTINGS_NAME))
        return name_is(path, SETTINGS_NAME);
    if (strlen(path) != strlen(other))
        return strlen(path) < strlen(other);
    return strcmp(path, other) > 0; /* so that lower case wins */
}

int settings_name_choose(char *const *paths, int count) {
    bool has_namesake = false;
    for (int i = 0; i < count; i++)
        has_namesake |= settings_name_is_namesake(paths[i]);
    int chosen = -1;
    for (int i = 0; i < count; i++)
        if (can_be_obeyed(paths[i], has_namesake) &&
            (chosen < 0 || is_preferred(paths[i], paths[chosen])))
            chosen = i;
    return chosen;
}

bool settings_name_find(const char *folder, char path[PATH_MAX]) {
    char **names = NULL;
    int count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_type == DT_DIR || strncasecmp(entry->d_name, STEM, strlen(STEM)) != 0)
            continue;
        names = (char **)alloc_resized((void *)names, (size_t)count + 1, sizeof *names);
        names[count++] = text_duplicate(entry->d_name);
    }
    if (listing)
        closedir(listing);
    int chosen = settings_name_choose(names, count);
    bool has_slash = folder[0] && folder[strlen(folder) - 1] == '/';
    text_format(path, PATH_MAX, "%s%s%s", folder, has_slash ? "" : "/",
                chosen < 0 ? SETTINGS_NAME : names[chosen]);
    for (int i = 0; i < count; i++)
        free(names[i]);
    free((void *)names);
    return chosen >= 0;
}
