#include "setup/typed_name.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>

/* Not ".bak" or ".off": renaming a file is a way to turn it off. */
static bool is_editors_ending(const char *rest) {
    while (strncasecmp(rest, ".txt", 4) == 0 || strncasecmp(rest, ".pub", 4) == 0 ||
           strncasecmp(rest, ".rtf", 4) == 0)
        rest += 4;
    return !*rest;
}

bool typed_name_find(const char *folder, const char *name, char path[PATH_MAX]) {
    size_t length = strlen(name), shortest = SIZE_MAX;
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strncasecmp(entry->d_name, name, length) == 0 &&
            is_editors_ending(entry->d_name + length) && strlen(entry->d_name) < shortest) {
            shortest = strlen(entry->d_name);
            text_format(path, PATH_MAX, "%s/%s", folder, entry->d_name);
        }
    }
    if (listing)
        closedir(listing);
    return shortest != SIZE_MAX;
}
