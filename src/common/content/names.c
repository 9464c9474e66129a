#include "content/names.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"

/* Whether own is name, followed by any number of the endings, which have four characters each. */
static bool is_with_endings(const char *own, const char *name, const char *const *endings) {
    if (strncasecmp(own, name, strlen(name)) != 0)
        return false;
    own += strlen(name);
    for (const char *const *ending = endings; *own && *ending;) {
        bool is_next = strncasecmp(own, *ending, 4) == 0;
        own += is_next ? 4 : 0;
        ending = is_next ? endings : ending + 1;
    }
    return !*own;
}

/* ".bak" and ".off" are not included, as owners rename a file like that to disable it. */
static const char *const editors_endings[] = {".txt", ".pub", ".rtf", NULL};

bool name_is(const char *path, const char *name) {
    return is_with_endings(path_name(path), name, (const char *const[]){".txt", NULL});
}

bool name_has_stem(const char *path, const char *stem) {
    size_t length = strlen(stem);
    const char *own = path_name(path);
    return strncasecmp(own, stem, length) == 0 && strchr(".", own[length]);
}

bool name_find_typed(const char *folder, const char *name, char path[PATH_MAX]) {
    size_t shortest = SIZE_MAX;
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (is_with_endings(entry->d_name, name, editors_endings) &&
            strlen(entry->d_name) < shortest) {
            shortest = strlen(entry->d_name);
            text_format(path, PATH_MAX, "%s/%s", folder, entry->d_name);
        }
    }
    if (listing)
        closedir(listing);
    return shortest != SIZE_MAX;
}

bool name_is_text(const char *path) {
    return path_has_extension(path, ".txt .conf .ini .cfg");
}

bool name_is_picture(const char *path) {
    return path_has_extension(path,
                              ".jpg .jpeg .jfif .png .apng .webp .gif .bmp .tif .tiff .tga .heic "
                              ".heif .hif .avif .jxl .svg .svgz");
}

bool name_is_video(const char *path) {
    return path_has_extension(path, ".mp4 .m4v .mov .3gp .mkv .webm");
}

bool name_is_playable(const char *path) {
    return name_is_picture(path) || name_is_video(path) || path_is_pdf(path) ||
           path_is_shader(path) || path_is_model(path) || path_is_zip(path);
}

bool name_is_about_content(const char *path) {
    return name_is(path, "license") || name_is(path, "licence") || name_is(path, "readme") ||
           name_is(path, "readme.md") || name_is(path, "archive_browser.html");
}

bool name_is_companion(const char *path) {
    return name_is_text(path) || name_is_about_content(path) ||
           path_has_extension(
               path, ".md .mtl .bin .xmp .aae .json .hdr .url .webloc .dpkg-dist .dpkg-old");
}

static bool matches_any(const char *name, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, FNM_CASEFOLD | FNM_NOESCAPE) == 0)
            return true;
    return false;
}

enum litter name_litter(const char *name, bool is_folder) {
    static const char *const of_systems[] = {
        "__macosx",   "$recycle.bin", "system volume information",
        "lost+found", "found.0??",    "@eadir",
        "thumbs.db",  "ehthumbs*.db", "desktop.ini",
        "icon\r",     "~$*",          "*:zone.identifier",
        NULL};
    static const char *const files_set_aside[] = {
        "~*", "*~", "*.tmp", "*.part", "*.partial", "*.crdownload", "*.filepart", NULL};
    if (name[0] == '.' || matches_any(name, of_systems))
        return LITTER_SYSTEM;
    bool is_set_aside =
        path_has_extension(name, ".bak") || (!is_folder && matches_any(name, files_set_aside));
    return is_set_aside ? LITTER_SET_ASIDE : LITTER_NONE;
}

bool name_is_secret(const char *name) {
    return is_with_endings(name, "setup.conf", editors_endings) ||
           is_with_endings(name, "password.txt", editors_endings) ||
           is_with_endings(name, "authorized_keys", editors_endings);
}

bool name_drop_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return dot;
}
