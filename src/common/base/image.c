#include "base/image.h"

#include <stdlib.h>
#include <unistd.h>

const char *image_path(const char *path, char out[PATH_MAX]) {
    const char *root = getenv("KMSPIN_IMAGE_ROOT");
    text_format(out, PATH_MAX, "%s%s", root ? root : "", path);
    return out;
}

bool image_has(const char *path) {
    return access(image_path(path, (char[PATH_MAX]){0}), F_OK) == 0;
}
