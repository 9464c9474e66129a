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
    struct import_request request =
        import_request_make(IMPORT_CATALOG, folder, folder, (struct import_options){0});
    text_format(request.passed_over[0], sizeof request.passed_over[0], "%s", settings);
    return import(&request, err);
}

struct asset *inspect_file(const char *path, const char *folder, struct error *err) {
    const struct import_options face = {THUMBNAIL_PX, THUMBNAIL_PX, FIT_CONTAIN,
                                        .aspect = ASPECT_ONE};
    /* It is not drawn, so it need not be simplified. */
    const struct import_options model = {THUMBNAIL_PX, .triangles = 2'000'000, .texture_mb = 8};
    bool is_model = path_is_model(path);
    struct import_request request = import_request_make(is_model ? IMPORT_MODEL : IMPORT_FACE, path,
                                                        folder, is_model ? model : face);
    struct asset *asset = import(&request, err);
    if (!asset && !g_str_has_prefix(err->text, path))
        error_prefix(err, "%s", path);
    return asset;
}
