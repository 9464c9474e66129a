#include "store/inspect.h"

#include <unistd.h>

#include "base/file.h"
#include "helper/helper_job.h"

#define THUMBNAIL_PX 256

static atomic_bool is_stopping;

void inspect_stop(void) {
    is_stopping = true;
}

static struct asset *import(const struct import_request *request, struct error *err) {
    struct stat info = {0};
    stat(request->subject, &info);
    int fd =
        helper_run(&(struct helper_job){request, "", info.st_size, environ, &is_stopping}, err);
    struct asset *asset = fd < 0 ? NULL : asset_map(fd, import_request_result(request), err);
    file_close(&fd);
    return asset;
}

struct asset *inspect_folder(const char *folder, const char *settings, struct error *err) {
    struct import_request request = {IMPORT_CATALOG, folder, folder,
                                     .catalog.main_settings = settings};
    return import(&request, err);
}

struct asset *inspect_file(const char *path, const char *folder, struct error *err) {
    const struct import_request face = {
        IMPORT_FACE, path, folder,
        .face = {THUMBNAIL_PX, THUMBNAIL_PX, FIT_CONTAIN, .aspect = ASPECT_ONE, .is_still = true}};
    /* The model is not drawn, so it need not be simplified. */
    const struct import_request model = {
        IMPORT_MODEL, path, folder,
        .model = {.texture_side_px = THUMBNAIL_PX, .texture_mb = 8, .triangles = 2'000'000}};
    struct asset *asset = import(path_is_model(path) ? &model : &face, err);
    if (!asset && !g_str_has_prefix(err->text, path))
        error_prefix(err, "%s", path);
    return asset;
}
