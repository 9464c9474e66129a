/* Chooses one of a glTF's animations, and reads its channels. */
#include <math.h>
#include <string.h>

#include "model/gltf/nodes.h"

#define NUMBERS_MAX 4000000 /* times and values: 16 MB */

struct track {
    struct gltf_node *node;
    struct animation_channel channel;
    struct accessor times, values;
};

static char *name_of(json_object *all, size_t index) {
    const char *name = gltf_text(gltf_at(all, index), "name");
    return name[0] ? g_strstrip(g_strdup(name)) : g_strdup_printf("%zu", index + 1);
}

static bool is_same_name(const char *one, const char *other) {
    g_autofree char *a = g_utf8_make_valid(one, -1), *b = g_utf8_make_valid(other, -1);
    g_autofree char *folded = g_utf8_casefold(a, -1), *other_folded = g_utf8_casefold(b, -1);
    return strcmp(folded, other_folded) == 0;
}

/* Returns the chosen animation's name, which the caller frees, or NULL if none is to be played. */
static char *choose(struct gltf *gltf, json_object **chosen) {
    struct draft *draft = gltf->draft;
    json_object *all = gltf_member(gltf->root, "animations");
    const char *wanted = draft->request->model.animation;
    bool is_auto = !wanted[0] || strcmp(wanted, "auto") == 0, is_off = strcmp(wanted, "off") == 0;
    char names[400] = "", *found = NULL;
    for (size_t i = 0; i < gltf_length(all); i++) {
        g_autofree char *name = name_of(all, i);
        text_append(names, sizeof names, "%s%.60s", i ? ", " : "", name);
        if (!is_off &&
            (is_auto ? i == 0
                     : strcmp(name, wanted) == 0 || (!found && is_same_name(name, wanted)))) {
            *chosen = gltf_at(all, i);
            g_free(found);
            found = g_steal_pointer(&name);
        }
    }
    if (names[0])
        result_remark(draft->files.result, "animations: %s", names);
    if (names[0] && !found && !is_off)
        result_note(draft->files.result, draft->files.model_path,
                    "it has no animation \"%.60s\", and stands still; set object.animation to "
                    "one of: %s",
                    wanted, names);
    return found;
}

static int find_word(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static size_t values_per_key(const struct animation_channel *channel) {
    return (size_t)channel->width * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
}

/* Leaves track->node NULL if the channel moves nothing that is shown. */
static bool open_track(struct gltf *gltf, const struct gltf_nodes *nodes, json_object *animation,
                       json_object *source, struct track *track) {
    json_object *target = gltf_member(source, "target"), *node = gltf_member(target, "node");
    int path =
        find_word(gltf_text(target, "path"),
                  (const char *const[]){"translation", "rotation", "scale", "weights", NULL});
    if (!node || path < 0) {
        result_remark(gltf->draft->files.result,
                      "left out: the animation of anything but nodes and morph targets");
        return true;
    }
    json_object *sampler = gltf_at(gltf_member(animation, "samplers"),
                                   (size_t)MIN_OF(gltf_count(source, "sampler"), INT32_MAX));
    const char *way = gltf_text(sampler, "interpolation");
    int interpolation =
        way[0] ? find_word(way, (const char *const[]){"LINEAR", "STEP", "CUBICSPLINE", NULL}) : 0;
    if (!gltf_follow(gltf, "nodes", node) ||
        !accessor_open(gltf, gltf_member(sampler, "input"), &track->times) ||
        !accessor_open(gltf, gltf_member(sampler, "output"), &track->values))
        return false;
    if (interpolation < 0 || track->times.count == 0)
        return error_set(gltf->err, "a channel has no keyframes, or has an unknown interpolation");
    struct gltf_node *moved = gltf_node_at(gltf, nodes, node);
    if (!moved || (path == PATH_WEIGHTS && !moved->weights))
        return true;
    track->node = moved;
    track->channel = (struct animation_channel){.path = (uint32_t)path,
                                                .interpolation = (uint32_t)interpolation,
                                                .width = path == PATH_WEIGHTS ? moved->weights->len
                                                         : path == PATH_ROTATION ? 4
                                                                                 : 3,
                                                .key_count = (uint32_t)track->times.count};
    bool is_shaped =
        track->values.components == (path == PATH_WEIGHTS ? 1 : (int)track->channel.width);
    return (is_shaped && (uint64_t)track->values.count * (uint64_t)track->values.components >=
                             (uint64_t)track->times.count * values_per_key(&track->channel)) ||
           error_set(gltf->err, "a channel's times and values differ in number");
}

static double number_at(const struct accessor *accessor, size_t at) {
    double element[4] = {0};
    accessor_read(accessor, at / (size_t)accessor->components, element, 4);
    return element[at % (size_t)accessor->components % 4];
}

static bool add_keys(struct gltf *gltf, struct track *track) {
    struct draft_animation *animation = &gltf->draft->animation;
    struct animation_channel *channel = &track->channel;
    size_t count = channel->key_count * (1 + values_per_key(channel));
    channel->first_time = animation->numbers->len;
    channel->first_value = channel->first_time + channel->key_count;
    g_array_set_size(animation->numbers, channel->first_time + (guint)count);
    float *numbers = &g_array_index(animation->numbers, float, channel->first_time);
    for (size_t i = 0; i < count; i++) {
        bool is_time = i < channel->key_count;
        numbers[i] = (float)(is_time ? number_at(&track->times, i)
                                     : number_at(&track->values, i - channel->key_count));
        if (!isfinite(numbers[i]))
            return error_set(gltf->err, "a keyframe is NaN or infinite");
        if (is_time && i > 0 && numbers[i] < numbers[i - 1])
            return error_set(gltf->err, "its keyframe times run backward");
    }
    animation->duration_s = fmaxf(animation->duration_s, numbers[channel->key_count - 1]);
    return true;
}

static void take_first_pose(const struct track *track) {
    struct gltf_node *node = track->node;
    const struct animation_channel *channel = &track->channel;
    double *pose = channel->path == PATH_WEIGHTS       ? (double *)(void *)node->weights->data
                   : channel->path == PATH_TRANSLATION ? node->translation
                   : channel->path == PATH_ROTATION    ? node->rotation
                                                       : node->scale;
    size_t first = channel->interpolation == INTERPOLATION_CUBIC ? channel->width : 0;
    for (size_t i = 0; i < channel->width; i++)
        if (isfinite(number_at(&track->values, first + i)))
            pose[i] = number_at(&track->values, first + i);
}

static void clear_track(void *memory) {
    struct track *track = memory;
    accessor_close(&track->times);
    accessor_close(&track->values);
}

static bool read_tracks(struct gltf *gltf, const struct gltf_nodes *nodes, json_object *source,
                        GArray *tracks) {
    struct draft *draft = gltf->draft;
    json_object *channels = gltf_member(source, "channels");
    for (size_t i = 0; i < gltf_length(channels) && !draft->animation.too_heavy[0]; i++) {
        struct track track = {0};
        bool ok = open_track(gltf, nodes, source, gltf_at(channels, i), &track);
        uint64_t numbers = (uint64_t)track.channel.key_count * (1 + values_per_key(&track.channel));
        if (ok && track.node && draft->is_posed)
            take_first_pose(&track);
        else if (ok && draft->animation.numbers->len + numbers > NUMBERS_MAX)
            text_format(draft->animation.too_heavy, sizeof draft->animation.too_heavy,
                        "its keyframes hold over %d numbers; export it with fewer keyframes",
                        NUMBERS_MAX);
        else if (ok && track.node && (ok = add_keys(gltf, &track)))
            g_array_append_val(tracks, track);
        clear_track(&track);
        if (!ok)
            return false;
    }
    return true;
}

/* A channel can name its target only once the nodes have been placed. */
static void add_channels(struct gltf *gltf, const struct gltf_nodes *nodes, const GArray *tracks) {
    struct draft_animation *animation = &gltf->draft->animation;
    g_array_set_size(animation->channels, tracks->len);
    for (guint i = 0; i < tracks->len; i++) {
        const struct track *track = &g_array_index(tracks, struct track, i);
        bool is_weights = track->channel.path == PATH_WEIGHTS;
        if (is_weights && !(track->node->moved & MOVED_WEIGHTS)) {
            track->node->first_morph = animation->morph_count;
            animation->morph_count += track->channel.width;
        }
        track->node->moved |= is_weights ? MOVED_WEIGHTS : MOVED_POSE;
    }
    gltf_nodes_place(gltf, nodes);
    for (guint i = 0; i < tracks->len; i++) {
        const struct track *track = &g_array_index(tracks, struct track, i);
        struct animation_channel channel = track->channel;
        channel.target =
            channel.path == PATH_WEIGHTS ? track->node->first_morph : track->node->mover;
        g_array_index(animation->channels, struct animation_channel, i) = channel;
    }
}

void gltf_animate_nodes(struct gltf *gltf, const struct gltf_nodes *nodes) {
    struct draft *draft = gltf->draft;
    json_object *source = NULL;
    g_autofree char *name = choose(gltf, &source);
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(struct track));
    bool ok = read_tracks(gltf, nodes, source, tracks);
    if (!ok) {
        result_go_without(draft->files.result, gltf->err);
        result_note(draft->files.result, draft->files.model_path,
                    "it stands still, as its animation \"%.60s\" is broken: %s%s", name,
                    gltf->err->text, strchr(gltf->err->text, ';') ? "" : "; export it again");
    }
    if (ok && tracks->len > 0 && draft->animation.duration_s <= 0)
        text_format(draft->animation.too_heavy, sizeof draft->animation.too_heavy,
                    "it is a single pose");
    if (ok && tracks->len > 0 && !draft->animation.too_heavy[0]) {
        result_remark(draft->files.result, "playing: %.60s, %.2f s", name,
                      draft->animation.duration_s);
    } else {
        g_array_set_size(tracks, 0);
        g_array_set_size(draft->animation.numbers, 0);
        draft->animation.duration_s = 0;
    }
    add_channels(gltf, nodes, tracks);
}
