#include "kms/plan.h"

#include <drm_fourcc.h>
#include <string.h>
#include <strings.h>

#define NO_ROUTE (-1)

bool kms_plan_is_as_asked(const struct kms_plan *plan, const struct display_config *config,
                          struct error *err) {
    if (plan->count == 0 && (config->connector[0] || config->device[0]))
        return error_set(err, "no display is connected to %s",
                         config->connector[0] ? config->connector : config->device);
    for (const struct kms_route *route = plan->routes; route < plan->routes + plan->count; route++)
        if (route->lacks_configured_mode)
            return error_set(err, "%s does not offer the mode that display.mode asks for",
                             route->name);
    return true;
}

struct kms_route *kms_plan_route(const struct kms_plan *plan, uint32_t connector_id) {
    for (int i = 0; plan && i < plan->count; i++)
        if (plan->routes[i].connector_id == connector_id)
            return (struct kms_route *)&plan->routes[i];
    return NULL;
}

static bool is_named(const struct kms_connector *connector, const struct display_config *config) {
    return !config->connector[0] || strcasecmp(config->connector, connector->name) == 0;
}

static bool has_any(const struct kms_snapshot *found, const struct display_config *config,
                    drmModeConnection connection) {
    for (int i = 0; i < found->connector_count; i++) {
        const struct kms_connector *connector = &found->connectors[i];
        if (connector->connection == connection && connector->mode_count > 0 &&
            is_named(connector, config))
            return true;
    }
    return false;
}

const char *kms_plan_why_unused(const struct kms_connector *connector,
                                const struct display_config *config) {
    if (connector->connection == DRM_MODE_DISCONNECTED)
        return "nothing is plugged in";
    if (!is_named(connector, config))
        return "display.connector names another connector";
    if (connector->mode_count == 0)
        return "it offers no mode";
    if (connector->connection == DRM_MODE_UNKNOWNCONNECTION)
        return "it cannot tell whether anything is plugged in, and another connector has a display";
    return "the graphics device has no CRTC or no mode left for it";
}

static struct output_config config_for(const struct display_config *config, const char *connector) {
    for (int i = 0; i < config->output_count; i++)
        if (strcasecmp(config->outputs[i].connector, connector) == 0)
            return config->outputs[i];
    return config->every_output;
}

static bool draft_route(const struct kms_snapshot *found, const struct kms_connector *connector,
                        const struct display_config *config, const struct kms_route *before,
                        struct kms_route *route) {
    *route = (struct kms_route){.connector_id = connector->object.id,
                                .crtc_id = before ? before->crtc_id : connector->crtc_id,
                                .has_edid = connector->has_edid,
                                .config = config_for(config, connector->name),
                                .pixel_limit = before ? before->pixel_limit : 0,
                                .avoid_modifiers = before && before->avoid_modifiers};
    memcpy(route->name, connector->name, sizeof route->name);
    route->quarter_turns = route->config.rotate == ROTATE_AUTO ? connector->panel_quarter_turns
                                                               : (int)route->config.rotate;

    struct mode_limits limits = {found->max_width_px, found->max_height_px,
                                 route->pixel_limit ? route->pixel_limit : INT_MAX};
    /* A TV on its way into standby stays connected but stops answering, and the kernel then offers
     * only stock modes up to 1024x768. */
    if (before && before->has_edid && !connector->has_edid &&
        mode_pixels(&before->mode) <= limits.pixels) {
        route->mode = before->mode;
        route->has_edid = true;
        route->why = "kept while the display gives no EDID";
        return true;
    }
    struct mode_choice choice = mode_choose(connector, &route->config.mode, limits);
    if (!choice.mode)
        return false;
    route->mode = *choice.mode;
    route->why = route->pixel_limit ? "stepped down, as a larger mode failed" : choice.why;
    route->lacks_configured_mode = choice.lacks_configured_mode;
    return true;
}

struct matching {
    const struct kms_snapshot *found;
    uint32_t possible[KMS_ROUTES_MAX];
    int route_of_crtc[32];
};

/* Gives the route a free CRTC or, failing that, a CRTC whose present route can move to another
 * CRTC. */
static bool give_crtc(struct matching *matching, int route, uint32_t *tried) {
    for (int evict = 0; evict < 2; evict++) {
        for (int i = 0; i < matching->found->crtc_count; i++) {
            int occupant = matching->route_of_crtc[i];
            if (!((matching->possible[route] & ~*tried) >> i & 1) ||
                (occupant != NO_ROUTE) != evict)
                continue;
            *tried |= 1U << i;
            if (occupant == NO_ROUTE || give_crtc(matching, occupant, tried)) {
                matching->route_of_crtc[i] = route;
                return true;
            }
        }
    }
    return false;
}

static void assign_crtcs(const struct kms_snapshot *found, struct kms_plan *plan) {
    struct matching matching = {.found = found};
    bool placed[KMS_ROUTES_MAX] = {0};
    for (int i = 0; i < COUNT_OF(matching.route_of_crtc); i++)
        matching.route_of_crtc[i] = NO_ROUTE;
    for (int r = 0; r < plan->count; r++) {
        matching.possible[r] =
            kms_find_connector(found, plan->routes[r].connector_id)->possible_crtcs;
        const struct kms_crtc *current = kms_find_crtc(found, plan->routes[r].crtc_id);
        placed[r] = current && matching.route_of_crtc[current - found->crtcs] == NO_ROUTE;
        if (placed[r])
            matching.route_of_crtc[current - found->crtcs] = r;
        plan->routes[r].crtc_id = 0;
    }
    for (int r = 0; r < plan->count; r++)
        if (!placed[r])
            give_crtc(&matching, r, &(uint32_t){0});
    for (int i = 0; i < found->crtc_count; i++)
        if (matching.route_of_crtc[i] != NO_ROUTE)
            plan->routes[matching.route_of_crtc[i]].crtc_id = found->crtcs[i].object.id;
}

static uint32_t choose_plane(const struct kms_snapshot *found, const struct kms_plan *plan,
                             uint32_t crtc_id) {
    int crtc_index = (int)(kms_find_crtc(found, crtc_id) - found->crtcs);
    uint32_t chosen = 0;
    for (int i = 0; i < found->plane_count; i++) {
        const struct kms_plane *plane = &found->planes[i];
        bool usable = plane->is_primary && plane->possible_crtcs >> crtc_index & 1;
        for (int r = 0; r < plan->count; r++)
            usable &= plan->routes[r].plane_id != plane->object.id;
        if (usable && plane->crtc_id == crtc_id)
            return plane->object.id;
        if (usable && !plane->crtc_id && !chosen)
            chosen = plane->object.id;
    }
    return chosen;
}

void kms_plan_make(const struct kms_snapshot *found, const struct display_config *config,
                   const struct kms_plan *previous, struct kms_plan *plan) {
    /* A composite video connector cannot detect a display, so it is used when no other connector
     * has one. */
    drmModeConnection wanted = has_any(found, config, DRM_MODE_CONNECTED)
                                   ? DRM_MODE_CONNECTED
                                   : DRM_MODE_UNKNOWNCONNECTION;
    struct kms_plan draft = {0};
    for (int i = 0; i < found->connector_count && draft.count < KMS_ROUTES_MAX; i++) {
        const struct kms_connector *connector = &found->connectors[i];
        if (connector->connection == wanted && is_named(connector, config))
            draft.count += draft_route(found, connector, config,
                                       kms_plan_route(previous, connector->object.id),
                                       &draft.routes[draft.count]);
    }
    assign_crtcs(found, &draft);

    *plan = (struct kms_plan){0};
    for (int i = 0; i < draft.count; i++) {
        struct kms_route *route = &draft.routes[i];
        if (route->crtc_id)
            route->plane_id = choose_plane(found, plan, route->crtc_id);
        if (route->crtc_id && (route->plane_id || !found->is_atomic))
            plan->routes[plan->count++] = *route;
    }
}

enum kms_rank kms_rank_device(const struct kms_snapshot *found,
                              const struct display_config *config) {
    /* These drivers show the framebuffer that the boot loader set up, until the real driver takes
     * over the hardware. */
    static const char *const stand_ins[] = {"simpledrm", "ofdrm", "efidrm", "vesadrm"};
    bool firmware = false;
    for (int i = 0; i < COUNT_OF(stand_ins); i++)
        firmware |= strcmp(found->driver, stand_ins[i]) == 0;
    if (has_any(found, config, DRM_MODE_CONNECTED))
        return firmware ? RANK_FIRMWARE : RANK_CONNECTED;
    if (has_any(found, config, DRM_MODE_UNKNOWNCONNECTION))
        return firmware ? RANK_FIRMWARE : RANK_PERHAPS_CONNECTED;
    return firmware ? RANK_FIRMWARE_DARK : RANK_DARK;
}

static bool plane_takes(const struct kms_plane *plane, uint32_t format) {
    for (int i = 0; i < plane->layout_count; i++)
        if (plane->layouts[i].format == format)
            return true;
    return false;
}

int kms_common_formats(const struct kms_snapshot *found, uint32_t formats[KMS_FORMATS_MAX]) {
    static const uint32_t best_first[KMS_FORMATS_MAX] = {DRM_FORMAT_XRGB8888, DRM_FORMAT_XBGR8888,
                                                         DRM_FORMAT_ARGB8888, DRM_FORMAT_ABGR8888,
                                                         DRM_FORMAT_RGB565,   DRM_FORMAT_BGR565};
    int count = 0;
    for (int f = 0; f < KMS_FORMATS_MAX; f++) {
        bool common = true;
        for (int i = 0; i < found->plane_count; i++)
            common &= !found->planes[i].is_primary || plane_takes(&found->planes[i], best_first[f]);
        if (common)
            formats[count++] = best_first[f];
    }
    return count;
}

int kms_route_modifiers(const struct kms_snapshot *found, const struct kms_route *route,
                        uint32_t format, uint64_t modifiers[KMS_MODIFIERS_MAX]) {
    const struct kms_plane *plane = kms_find_plane(found, route->plane_id);
    int count = 0;
    for (int i = 0; plane && !route->avoid_modifiers && i < plane->layout_count; i++) {
        const struct kms_layout *layout = &plane->layouts[i];
        if (layout->format == format && layout->modifier != DRM_FORMAT_MOD_INVALID &&
            count < KMS_MODIFIERS_MAX)
            modifiers[count++] = layout->modifier;
    }
    return count;
}

void kms_route_why(const struct kms_route *route, char *out, size_t size) {
    text_format(out, size, "%s%s",
                route->lacks_configured_mode ? "display.mode is not offered; " : "", route->why);
}

void kms_route_title(const struct kms_route *route, char *out, size_t size) {
    char mode[MODE_NAME_SIZE];
    mode_name(&route->mode, mode);
    text_format(out, size, "%s %s", route->name, mode);
}
