#include "cli/png_file.h"

#include <stdlib.h>

#include "cli/output_file.h"
#include "control/screenshot.h"

bool png_file_write(const char *path, const struct image *image, struct error *err) {
    size_t size;
    void *file = png_encode(image, &size, err);
    bool ok = file ? output_file_write(path, file, size, err) : error_prefix(err, "%s", path);
    free(file);
    return ok;
}
