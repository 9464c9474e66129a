#include "show/screens.h"

#include <string.h>

#include "base/util.h"
#include "scene/scene.h"

/* The triangles are estimates from the GPUs' classes, which object.max_triangles overrides. The
 * small GPUs' memory is half of what a Pi 3 has left at 1080p: see docs/performance.md. */
struct gpu_budget gpu_budget_for(const char *renderer, bool is_software) {
    static const char *const small[] = {"VC4",    "VideoCore IV", "Mali4",
                                        "Mali-4", "Vivante",      "PowerVR SGX"};
    for (int i = 0; i < COUNT_OF(small); i++)
        if (strstr(renderer, small[i]))
            return (struct gpu_budget){30000, 1024, 21, true};
    return (struct gpu_budget){is_software ? 100000 : 200000, 2048, 96, false};
}

bool screens_have_same_sizes(const struct screens *one, const struct screens *other) {
    bool same = one->count == other->count;
    for (int i = 0; same && i < one->count; i++) {
        int widths_px[2], heights_px[2];
        scene_upright_size(&one->viewports[i], &widths_px[0], &heights_px[0]);
        scene_upright_size(&other->viewports[i], &widths_px[1], &heights_px[1]);
        same = widths_px[0] == widths_px[1] && heights_px[0] == heights_px[1];
    }
    return same;
}
