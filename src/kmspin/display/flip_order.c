#include "display/flip_order.h"

#include <string.h>

#include "base/clock.h"

/* Time for the kernel to wake after one vblank, and to set up the commit for another. */
#define APART_NS (3 * NS_PER_MS)
#define JOIN_WITHIN_NS (100 * NS_PER_MS)

static bool serialises_commits(const struct kms_device *device) {
    return device->found.is_atomic && strcmp(device->found.driver, "vc4") == 0;
}

/* Returns a bit for the output whose vblank comes first, and for each output whose vblank follows
 * too closely for a commit of its own. */
static unsigned find_group(const int64_t *vblanks_ns, int count) {
    unsigned group = 0;
    for (int64_t last_ns = 0;;) {
        int first = -1;
        for (int i = 0; i < count; i++)
            if (!(group >> i & 1) && vblanks_ns[i] != NEVER_NS &&
                (first < 0 || vblanks_ns[i] < vblanks_ns[first]))
                first = i;
        if (first < 0 || (group && vblanks_ns[first] - last_ns >= APART_NS))
            return group;
        group |= 1U << first;
        last_ns = vblanks_ns[first];
    }
}

unsigned flip_order_next(struct output *const *outputs, int count, enum activity activity,
                         int64_t now_ns, int64_t *wake_ns) {
    bool is_ordered = count > 1 && serialises_commits(outputs[0]->chain.device);
    int64_t vblanks_ns[KMS_ROUTES_MAX];
    int64_t free_ns = now_ns; /* when the kernel gets to a new commit */
    for (int i = 0; i < count; i++)
        free_ns = MAX_OF(free_ns, outputs[i]->clock.queued_ns);
    for (int i = 0; i < count; i++)
        vblanks_ns[i] = is_ordered
                            ? output_next_vblank_ns(outputs[i], activity, free_ns + APART_NS / 2)
                            : NEVER_NS;
    unsigned group = find_group(vblanks_ns, count), others = 0;
    int64_t group_ns = group ? 0 : NEVER_NS, first_vblank_ns = NEVER_NS, others_ns = NEVER_NS;
    for (int i = 0; i < count; i++) {
        int64_t flip_ns = output_flip_ns(outputs[i]);
        first_vblank_ns = MIN_OF(first_vblank_ns, vblanks_ns[i]);
        if (group >> i & 1)
            group_ns = MAX_OF(group_ns, flip_ns);
        if (vblanks_ns[i] == NEVER_NS)
            others_ns = MIN_OF(others_ns, flip_ns);
        others |= (unsigned)(vblanks_ns[i] == NEVER_NS && flip_ns <= now_ns) << i;
    }
    /* An output whose vblank times are not known yet delays the other outputs least if it joins
     * their next commit. */
    bool must_join = first_vblank_ns < now_ns + JOIN_WITHIN_NS;
    *wake_ns = must_join ? group_ns : MIN_OF(group_ns, others_ns);
    if (group_ns <= now_ns)
        return group | others;
    return must_join ? 0 : others & -others; /* only the lowest bit */
}
