#include "store/inspect.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "content/names.h"
#include "helper/child_job.h"
#include "helper/helper_job.h"
#include "store/confine.h"

#define RENDER_ALLOWED_S 120
/* No more can be seen at a preview's size, and more would make drawing slow. */
#define FEWER_TRIANGLES "--set=object.max_triangles=60000"

static atomic_bool is_stopping;

void inspect_stop(void) {
    is_stopping = true;
}

/* One of the two jobs is set. */
struct errand {
    const struct helper_job *import;
    const struct child_job *child;
    struct child_end end;
    struct error *err;
    int fd;
};

static void start(void *context) {
    struct errand *errand = context;
    errand->fd = errand->import ? helper_run(errand->import, errand->err)
                                : child_run(errand->child, &errand->end, errand->err);
}

static struct asset *import(const struct import_request *request, struct error *err) {
    struct stat info = {0};
    stat(request->subject, &info);
    struct errand errand = {&(struct helper_job){request, "", info.st_size, environ, &is_stopping},
                            .err = err};
    confine_run(start, &errand);
    int fd = errand.fd;
    struct asset *asset = fd < 0 ? NULL : asset_map(fd, import_request_result(request), err);
    file_close(&fd);
    return asset;
}

struct asset *inspect_folder(const char *folder, const char *settings, struct error *err) {
    struct import_request request = {IMPORT_CATALOG, folder, folder,
                                     .catalog.main_settings = settings};
    return import(&request, err);
}

/* A caption falls back to the system's font, and only notes that. */
static struct asset *import_in_font(const char *path, const char *folder, struct error *err) {
    g_autoptr(asset_handle) asset =
        import(&(struct import_request){IMPORT_CAPTION, "Aa", folder,
                                        .text = {THUMBNAIL_PX, THUMBNAIL_PX, THUMBNAIL_PX / 2,
                                                 .font = path}},
               err);
    for (int i = 0; asset && i < asset->notes.count; i++) {
        if (strcmp(asset->notes.all[i].about.path, path) == 0) {
            error_set(err, "%s", asset->notes.all[i].message);
            return NULL;
        }
    }
    return g_steal_pointer(&asset);
}

struct asset *inspect_file(const char *path, const char *folder, struct error *err) {
    const struct import_request face = {
        IMPORT_FACE, path, folder,
        .face = {THUMBNAIL_PX, THUMBNAIL_PX, FIT_CONTAIN, .aspect = ASPECT_ONE, .is_still = true}};
    /* The model is not drawn, so it need not be simplified. */
    const struct import_request model = {
        IMPORT_MODEL, path, folder,
        .model = {.texture_side_px = THUMBNAIL_PX, .texture_mb = 8, .triangles = 2'000'000}};
    struct asset *asset = path_is_font(path) ? import_in_font(path, folder, err)
                                             : import(path_is_model(path) ? &model : &face, err);
    if (!asset && !g_str_has_prefix(err->text, path))
        error_prefix(err, "%s", path);
    return asset;
}

/* Mesa's softpipe needs no graphics device, which belongs to the player. Unlike llvmpipe, it also
 * needs no executable memory, which the service's sandbox forbids. Nothing is cached, as the caller
 * keeps the result. */
static char **render_environment(void) {
    static const char *const variables[][2] = {{"LIBGL_ALWAYS_SOFTWARE", "1"},
                                               {"GALLIUM_DRIVER", "softpipe"},
                                               {"DRAW_USE_LLVM", "0"},
                                               {"MESA_SHADER_CACHE_DISABLE", "true"},
                                               {"CACHE_DIRECTORY", "/dev/null"}};
    char **all = g_environ_unsetenv(g_get_environ(), "JOURNAL_STREAM");
    for (int i = 0; i < COUNT_OF(variables); i++)
        all = g_environ_setenv(all, variables[i][0], variables[i][1], TRUE);
    return all;
}

GBytes *inspect_screen(const char *path, const char *folder, const struct screen_view *view,
                       struct error *err) {
    char player[PATH_MAX];
    if (!file_find_helper("kmspin", player)) {
        error_set(err, "kmspin is not installed beside kmspin-remote");
        return NULL;
    }
    bool has_settings = view->settings && g_file_test(view->settings, G_FILE_TEST_IS_REGULAR);
    g_autofree char *size = g_strdup_printf("--size=%dx%d", view->width_px, view->height_px),
                    *config =
                        g_strconcat("--config=", has_settings ? view->settings : "/dev/null", NULL),
                    *name = g_strconcat("--goto=", path, NULL);
    const char *arguments[] = {player,
                               "render",
                               size,
                               config,
                               "--set=display.rotate=0",
                               "--set=display.hud=off",
                               FEWER_TRIANGLES,
                               name,
                               "--",
                               "/dev/stdout",
                               folder,
                               NULL};
    g_auto(GStrv) environment = render_environment();
    const struct child_job job = {player, (char *const *)arguments, environment,
                                  -1,     RENDER_ALLOWED_S,         &is_stopping};
    struct errand errand = {.child = &job, .err = err};
    confine_run(start, &errand);
    int fd = errand.fd;
    if (fd < 0)
        return NULL;
    g_autoptr(GMappedFile) file =
        errand.end.status == 0 ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
    file_close(&fd);
    if (file)
        return g_mapped_file_get_bytes(file);
    if (WIFSIGNALED(errand.end.status))
        error_temporary(err, "the board ran out of time or memory while drawing it");
    else
        error_set(err, "%s", errand.end.message);
    return NULL;
}

void inspect_hide_secrets(const char *setup, const char *card) {
    char drive[PATH_MAX], path[PATH_MAX];
    confine_hide(setup);
    /* The services get a copy of the file on the KMSPIN drive. */
    path_folder(card, drive);
    if (name_find_typed(drive, "setup.conf", path))
        confine_hide(path);
}
