/* Reads one directional light, the "sun", from KHR_lights_punctual. An author who saves a light
 * with a model has tuned the materials to that light. */
#include <math.h>

#include "model/gltf/nodes.h"

/* In lux. At this intensity a white surface appears white. Real daylight, at 100,000 lux, would
 * overexpose everything. */
#define SUN_INTENSITY_MAX M_PI

static bool take_sun(json_object *light, const struct gltf_node *node, struct model_sun *sun) {
    double color[3] = {1, 1, 1}, toward[3];
    gltf_numbers(light, "color", color, 3);
    affine_apply(&node->to_world, (double[]){0, 0, 1}, 0, toward);
    double length = hypot(hypot(toward[0], toward[1]), toward[2]);
    double intensity = fmin(gltf_number(light, "intensity", 1), SUN_INTENSITY_MAX);
    if (!isnormal(length) || !(intensity > 0))
        return false;
    for (int i = 0; i < 3; i++) {
        sun->toward[i] = (float)(toward[i] / length);
        sun->color[i] = (float)(fmin(fmax(color[i], 0), 1) * intensity / M_PI);
    }
    return true;
}

void gltf_read_lights(struct gltf *gltf, const struct gltf_nodes *nodes) {
    json_object *lights = gltf_member(gltf_extension(gltf->root, "KHR_lights_punctual"), "lights");
    bool has_sun = false;
    for (guint i = 0; i < nodes->in_order->len; i++) {
        const struct gltf_node *node = nodes->in_order->pdata[i];
        json_object *use = gltf_extension(node->source, "KHR_lights_punctual");
        if (!use)
            continue;
        json_object *light = gltf_at(lights, (size_t)gltf_count(use, "light"));
        if (!has_sun && g_str_equal(gltf_text(light, "type"), "directional"))
            has_sun = take_sun(light, node, &gltf->draft->sun);
        else
            result_remark(gltf->draft->files.result,
                          "left out: all lights except the first directional light");
    }
}
