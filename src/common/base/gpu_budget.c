#include "base/gpu_budget.h"

#include <string.h>

#include "base/util.h"

static const struct {
    const char *name;
    bool is_multisampling_costly;
} small_gpus[] = {
    /* It stores and loads all four samples, which takes most of a Pi 3's contiguous memory. */
    {"VC4", true},     {"VideoCore IV", true}, {"Mali4", false},
    {"Mali-4", false}, {"Vivante", false},     {"PowerVR SGX", false},
};

/* The triangle counts are estimates from the GPUs' classes; object.max_triangles overrides them. A
 * small GPU's memory is half of what a Pi 3 has left at 1080p: see docs/performance.md. */
struct gpu_budget gpu_budget_for(const char *renderer, bool is_software) {
    for (int i = 0; i < COUNT_OF(small_gpus); i++)
        if (strstr(renderer, small_gpus[i].name))
            return (struct gpu_budget){
                30'000, 1024, 21, true, small_gpus[i].is_multisampling_costly, 2048};
    return (struct gpu_budget){is_software ? 100'000 : 200'000, 2048, 96, false, is_software, 8192};
}
