#include "model/gltf/gltf.h"

#include "files/limits.h"

json_object *gltf_member(json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

json_object *gltf_extension(json_object *object, const char *name) {
    return gltf_member(gltf_member(object, "extensions"), name);
}

size_t gltf_length(json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *gltf_at(json_object *array, size_t index) {
    return index < gltf_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

const char *gltf_text(json_object *object, const char *key) {
    json_object *member = gltf_member(object, key);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : "";
}

static double number_or(json_object *value, double otherwise) {
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    return is_number ? json_object_get_double(value) : otherwise;
}

double gltf_number(json_object *object, const char *key, double otherwise) {
    return number_or(gltf_member(object, key), otherwise);
}

bool gltf_flag(json_object *object, const char *key) {
    return json_object_get_boolean(gltf_member(object, key));
}

/* An invalid count becomes 2^40, which is too large for any buffer, yet does not overflow when it
 * is multiplied by a stride. */
static uint64_t count_from(double number) {
    return number >= 0 && number < 0x1p40 ? (uint64_t)number : UINT64_C(1) << 40;
}

uint64_t gltf_count(json_object *object, const char *key) {
    return count_from(gltf_number(object, key, 0));
}

void gltf_numbers(json_object *object, const char *key, double *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = number_or(gltf_at(gltf_member(object, key), i), out[i]);
}

json_object *gltf_follow(struct gltf *gltf, const char *list, json_object *index) {
    json_object *entries = gltf_member(gltf->root, list);
    uint64_t place = count_from(number_or(index, -1));
    json_object *entry = place < gltf_length(entries) ? gltf_at(entries, (size_t)place) : NULL;
    if (json_object_is_type(entry, json_type_object))
        return entry;
    error_set(gltf->err, "an index into its %s is out of range; export it again", list);
    return NULL;
}

bool gltf_damaged(struct gltf *gltf, const char *what) {
    return limits_damaged(what, "copy or export it again", gltf->err);
}
