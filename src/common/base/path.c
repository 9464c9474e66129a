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

bool path_has_extension(const char *path, const char *extensions) {
    const char *own = strrchr(path_name(path), '.');
    for (const char *at = extensions; own && (at = strchr(at, '.')); at++)
        if (strcspn(at, " ") == strlen(own) && strncasecmp(at, own, strlen(own)) == 0)
            return true;
    return false;
}

bool path_is_font(const char *path) {
    return path_has_extension(path, ".ttf .otf .ttc .otc .woff .woff2");
}

bool path_is_model(const char *path) {
    return path_has_extension(path, ".glb .gltf .obj .stl .ply .3mf");
}

bool path_is_shader(const char *path) {
    return path_has_extension(path, ".frag .glsl");
}

bool path_is_zip(const char *path) {
    return path_has_extension(path, ".zip");
}

bool path_is_pdf(const char *path) {
    return path_has_extension(path, ".pdf");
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
