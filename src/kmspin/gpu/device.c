/* Chooses the device that renders, and explains why if rendering falls back on software. */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/advice.h"
#include "base/file.h"
#include "gpu/context.h"
#include "gpu/shader_cache.h"

static glob_t list_render_nodes(void) {
    glob_t nodes = {0};
    glob("/dev/dri/renderD*", 0, NULL, &nodes);
    return nodes;
}

struct render_nodes gpu_count_render_nodes(void) {
    glob_t nodes = list_render_nodes();
    struct render_nodes count = {(int)nodes.gl_pathc, 0};
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        count.usable += access(nodes.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&nodes);
    return count;
}

static const char *forcing_variable(void) {
    static const char *const names[] = {"LIBGL_ALWAYS_SOFTWARE", "GBM_ALWAYS_SOFTWARE",
                                        "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            return names[i];
    return NULL;
}

static void explain_software(struct gpu_info *info) {
    char *why = info->why_software;
    size_t size = sizeof info->why_software;
    glob_t nodes = list_render_nodes();
    if (nodes.gl_pathc == 0)
        text_format(why, size, "no GPU has a render node in /dev/dri; %s",
                    advice_on_drivers("if the board has a GPU, enable its kernel driver (on "
                                      "Raspberry Pi OS: dtoverlay=vc4-kms-v3d)"));
    else
        text_format(why, size,
                    "the GL library has no hardware driver for %s; give a virtual machine 3D "
                    "support, or else %s",
                    nodes.gl_pathv[0],
                    advice_on_drivers("install the board's Mesa or vendor driver"));
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        if (access(nodes.gl_pathv[i], R_OK | W_OK) == 0)
            continue;
        char cure[128];
        file_explain_denied(nodes.gl_pathv[i], "render", cure, sizeof cure);
        text_format(why, size, "this user may not open %s; %s", nodes.gl_pathv[i], cure);
    }
    if (forcing_variable())
        text_format(why, size, "%s is set in the environment; unset it", forcing_variable());
    globfree(&nodes);
}

/* Whether the render node is another name for the graphics device, which has been tried already. */
static bool belongs_to_device(const char *node, int device_fd) {
    struct stat device;
    char sibling[PATH_MAX];
    return device_fd >= 0 && fstat(device_fd, &device) == 0 &&
           text_format(sibling, sizeof sibling, "/sys/dev/char/%u:%u/device/drm/%s",
                       major(device.st_rdev), minor(device.st_rdev), path_name(node)) &&
           access(sibling, F_OK) == 0;
}

static struct gpu *find_hardware(const struct gpu_request *request) {
    struct gpu *gpu = NULL;
    glob_t nodes = list_render_nodes();
    for (size_t i = 0; i < nodes.gl_pathc && !gpu; i++) {
        if (belongs_to_device(nodes.gl_pathv[i], request->device_fd))
            continue;
        int fd = open(nodes.gl_pathv[i], O_RDWR | O_CLOEXEC);
        struct error ignored;
        if (fd >= 0 && (gpu = context_create(fd, request, &ignored)) && !gpu->info.is_software) {
            gpu->own_fd = fd;
            gpu->info.is_foreign = true;
        } else {
            gpu_destroy(gpu);
            gpu = NULL;
            file_close(&fd);
        }
    }
    globfree(&nodes);
    return gpu;
}

/* Mesa itself pairs the display controllers that it knows with their GPU, as on a Pi 4. For any
 * other controller it silently renders in software, so look for a GPU before accepting that. */
struct gpu *gpu_create_for_device(const struct gpu_request *request, struct error *err) {
    shader_cache_prepare();
    struct gpu *gpu = context_create(request->device_fd, request, err);
    if (gpu && !gpu->info.is_software)
        return gpu;
    struct gpu *other =
        request->own_device_only || forcing_variable() ? NULL : find_hardware(request);
    if (other) {
        gpu_destroy(gpu);
        return other;
    }
    if (gpu)
        explain_software(&gpu->info);
    return gpu;
}

struct gpu *gpu_create_offscreen(struct error *err) {
    static const uint32_t formats[] = {GBM_FORMAT_XRGB8888, GBM_FORMAT_ARGB8888};
    return gpu_create_for_device(
        &(struct gpu_request){.device_fd = -1, .formats = formats, .format_count = 2}, err);
}
