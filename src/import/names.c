#include "import/names.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"

bool name_is(const char *path, const char *name) {
    size_t length = strlen(name);
    const char *own = path_name(path);
    return strncasecmp(own, name, length) == 0 &&
           (!own[length] || strcasecmp(own + length, ".txt") == 0);
}

bool name_has_stem(const char *path, const char *stem) {
    size_t length = strlen(stem);
    const char *own = path_name(path);
    return strncasecmp(own, stem, length) == 0 && strchr(".", own[length]);
}

bool name_is_picture(const char *path) {
    static const char *const extensions[] = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif",
                                             ".bmp", ".tif",  ".tiff", ".tga", ".heic", ".heif",
                                             ".hif", ".avif", ".jxl",  ".svg", ".svgz", NULL};
    return path_has_extension(path, extensions);
}

bool name_is_companion(const char *path) {
    static const char *const extensions[] = {".txt", ".md",     ".mtl",       ".bin",      ".conf",
                                             ".xmp", ".aae",    ".json",      ".ini",      ".hdr",
                                             ".url", ".webloc", ".dpkg-dist", ".dpkg-old", NULL};
    static const char *const names[] = {"license", "licence", "readme", "archive_browser.html"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (name_is(path, names[i]))
            return true;
    return path_has_extension(path, extensions);
}

bool name_is_litter(const char *name) {
    static const char *const patterns[] = {
        ".*",          "~*",           "*~",         "thumbs.db",    "ehthumbs*.db",
        "desktop.ini", "__macosx",     "icon\r",     "$recycle.bin", "system volume information",
        "lost+found",  "found.0??",    "@eadir",     "*.tmp",        "*.part",
        "*.partial",   "*.crdownload", "*.filepart", "*.bak",        "*:zone.identifier"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (g_pattern_match_simple(patterns[i], lower))
            return true;
    return false;
}

char *name_folded(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path_name(path), -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

bool name_drop_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return dot;
}
