#include "base/path.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_folder(const char *path, char out[PATH_MAX]) {
    int length = (int)(path_name(path) - path);
    if (length == 0)
        text_format(out, PATH_MAX, ".");
    else
        text_format(out, PATH_MAX, "%.*s", MAX_OF(length - 1, 1), path);
}

bool path_has_extension(const char *path, const char *const *extensions) {
    const char *own = strrchr(path_name(path), '.');
    for (; own && *extensions; extensions++)
        if (strcasecmp(own, *extensions) == 0)
            return true;
    return false;
}

bool path_is_font(const char *path) {
    static const char *const extensions[] = {".ttf",  ".otf",   ".ttc", ".otc",
                                             ".woff", ".woff2", NULL};
    return path_has_extension(path, extensions);
}

bool path_is_model(const char *path) {
    static const char *const extensions[] = {".glb", ".gltf", ".obj", ".stl", ".ply", ".3mf", NULL};
    return path_has_extension(path, extensions);
}

bool path_is_zip(const char *path) {
    return path_has_extension(path, (const char *const[]){".zip", NULL});
}

bool path_is_pdf(const char *path) {
    return path_has_extension(path, (const char *const[]){".pdf", NULL});
}

bool path_on_disk(const char *path, char out[PATH_MAX]) {
    text_format(out, PATH_MAX, "%s", path);
    for (char *slash = out; (slash = strchr(slash, '/')); *slash++ = '/') {
        struct stat info;
        *slash = '\0';
        if ((path_is_zip(out) || path_is_pdf(out)) && stat(out, &info) == 0 &&
            S_ISREG(info.st_mode))
            return true;
    }
    return false;
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}
