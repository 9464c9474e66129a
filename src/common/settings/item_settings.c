/* An item's settings once they have been read: which keys the user has set, which scene they
 * select, and what the keys that are "auto" stand for in that scene. */
#include <string.h>

#include "settings/keys.h"

#define CLASSIC_MODEL_PITCH_DEG 6

bool item_settings_has(const struct item_settings *item, const char *section, const char *name) {
    return item->given[setting_key_row(setting_key_find(section, name))];
}

bool item_settings_forces(const struct item_settings *item, const char *section, const char *name) {
    return item->forced[setting_key_row(setting_key_find(section, name))];
}

void item_settings_drop_model(struct item_settings *item) {
    item->model[0] = '\0';
    item->forced[setting_key_row(setting_key_find("object", "model"))] = false;
}

static bool is_classic(const struct look *look) {
    return look->shading == SHADING_PHONG || look->shading == SHADING_BLINN;
}

/* Whether the user has arranged the box or the camera, so that the pictures must take their shape
 * and their place from that arrangement. */
static bool is_arranged(const struct item_settings *item) {
    return !item->look.camera.is_auto || item->shape != SHAPE_AUTO ||
           item_settings_has(item, "object", "yaw") || item_settings_has(item, "object", "pitch") ||
           (item_settings_has(item, "object", "pause") && item->look.pause_s == 0);
}

static void undo_arrangement(struct item_settings *item) {
    item->look.camera.is_auto = true;
    item->shape = SHAPE_AUTO;
    item->given[setting_key_row(setting_key_find("object", "yaw"))] = false;
    item->given[setting_key_row(setting_key_find("object", "pitch"))] = false;
    item->given[setting_key_row(setting_key_find("object", "pause"))] &= item->look.pause_s > 0;
}

static enum scene_kind scene_of(const struct item_settings *item, struct item_pictures pictures) {
    const struct look *look = &item->look;
    if (is_classic(look))
        return look->shading == SHADING_PHONG ? SCENE_CLASSIC_PHONG : SCENE_CLASSIC;
    if (item->model[0])
        return SCENE_MODEL;
    if (item->layout == LAYOUT_FULL ? pictures.has_any
                                    : item->layout == LAYOUT_AUTO && pictures.suits_screen &&
                                          !pictures.is_cube_art && !is_arranged(item))
        return SCENE_FULL;
    bool is_still = item_settings_has(item, "object", "spin") && look->spin_deg_per_s == 0;
    bool rests =
        item_settings_has(item, "object", "pause") ? look->pause_s > 0 : pictures.has_several;
    return rests || (is_still && (pictures.has_photo || pictures.has_several)) ? SCENE_RESTING
                                                                               : SCENE_SPINNING;
}

static bool is_about_light(const struct setting_key *key) {
    return strcmp(key->section, "light") == 0 || strcmp(key->section, "material") == 0;
}

void item_settings_finish(struct item_settings *item, struct item_pictures pictures) {
    struct look *look = &item->look;
    enum scene_kind scene = scene_of(item, pictures);
    bool is_showroom = !is_classic(look), rests = scene == SCENE_RESTING || scene == SCENE_FULL;
    if (scene == SCENE_FULL)
        undo_arrangement(item);
    look->has_own_shapes = scene == SCENE_FULL || (rests && pictures.has_any &&
                                                   !pictures.is_cube_art && !is_arranged(item));
    look->is_highlight_given = item_settings_has(item, "material", "specular") ||
                               item_settings_has(item, "material", "shininess");
    bool is_light_given = item_settings_has(item, "light", "position") ||
                          item_settings_has(item, "material", "ambient") ||
                          item_settings_has(item, "material", "diffuse");
    bool is_lit_as_classic = scene == SCENE_MODEL && look->shading == SHADING_AUTO &&
                             (is_light_given || look->is_highlight_given);
    look->is_pbr = scene == SCENE_MODEL && !is_lit_as_classic;
    for (const struct setting_key *key = setting_keys; key < setting_keys + setting_key_count;
         key++) {
        if (!key->automatic[SCENE_SPINNING] || item->given[setting_key_row(key)])
            continue;
        enum scene_kind own = is_lit_as_classic && is_about_light(key) ? SCENE_CLASSIC : scene;
        /* An even spin would carry the video out of sight, and replace it, before its end. */
        if (pictures.has_video_among_others && key == setting_key_find("object", "pause"))
            own = SCENE_RESTING;
        setting_key_preset(key, setting_key_automatic(key, own), (char *)item + key->offset);
    }
    if (scene == SCENE_FULL && !pictures.has_several)
        look->spin_deg_per_s = 0;
    bool is_pitch_given = item_settings_has(item, "object", "pitch");
    if (item->model[0] && !is_showroom && !is_pitch_given)
        look->pitch_deg = CLASSIC_MODEL_PITCH_DEG;
    look->has_long_lens =
        is_showroom && look->camera.is_auto && !item_settings_has(item, "camera", "fov");
    look->is_framed_closely = is_showroom && look->camera.is_auto;
    look->has_plain_ends = look->is_framed_closely && !is_pitch_given;
    look->is_sharp_at_rest = look->has_large_type = is_showroom;
    look->has_plain_bars = !is_showroom;
    look->takes_shared_shape = is_showroom && item->shape == SHAPE_AUTO;
    look->tilts_to_turn = rests && look->camera.is_auto && !is_pitch_given;
    look->has_showroom_light = is_showroom && scene != SCENE_MODEL && !is_light_given;
    look->has_soft_highlight = is_showroom && !item_settings_has(item, "material", "specular");
}
