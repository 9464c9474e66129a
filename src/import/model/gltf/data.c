/* Buffers, views and accessors. */
#include <meshoptimizer.h>
#include <string.h>

#include "files/limits.h"
#include "model/gltf/gltf.h"

#define STRIDE_MAX 256

GBytes *gltf_read_uri(struct gltf *gltf, const char *uri, int64_t max_bytes, struct error *err) {
    const struct model_files *files = &gltf->draft->files;
    if (!g_str_has_prefix(uri, "data:"))
        return files_read(files, files->model_path, uri, max_bytes, err);
    gsize size;
    guchar *bytes = g_base64_decode(uri + strcspn(uri, ","), &size);
    return g_bytes_new_take(bytes, size);
}

/* The range of a buffer that a bufferView, or its EXT_meshopt_compression object, refers to. */
static const uint8_t *buffer_range(struct gltf *gltf, json_object *view, size_t *size) {
    json_object *buffer = gltf_follow(gltf, "buffers", gltf_member(view, "buffer"));
    if (!buffer)
        return NULL;
    const char *uri = gltf_text(buffer, "uri");
    GBytes *bytes = uri[0] ? g_hash_table_lookup(gltf->loaded, buffer) : gltf->own_buffer;
    if (!bytes && uri[0]) {
        if (!(bytes = gltf_read_uri(gltf, uri, 1024 * MEGABYTE, gltf->err)))
            return NULL;
        g_hash_table_insert(gltf->loaded, buffer, bytes);
    }
    uint64_t offset = gltf_count(view, "byteOffset"), length = gltf_count(view, "byteLength");
    if (!bytes || length == 0 || offset + length > g_bytes_get_size(bytes)) {
        gltf_damaged(gltf, "a buffer is cut short");
        return NULL;
    }
    *size = (size_t)length;
    return (const uint8_t *)g_bytes_get_data(bytes, NULL) + offset;
}

/* meshoptimizer asserts if a mode is given a stride that it does not support, so strides are
 * checked here. */
static bool expand(json_object *packed, void *out, size_t count, size_t stride, const uint8_t *in,
                   size_t size) {
    const char *mode = gltf_text(packed, "mode"), *filter = gltf_text(packed, "filter");
    bool is_index = stride == 2 || stride == 4;
    if (strcmp(mode, "TRIANGLES") == 0)
        return is_index && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, in, size) == 0;
    if (strcmp(mode, "INDICES") == 0)
        return is_index && meshopt_decodeIndexSequence(out, count, stride, in, size) == 0;
    if (stride % 4 != 0 || meshopt_decodeVertexBuffer(out, count, stride, in, size) != 0)
        return false;
    if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8)
        meshopt_decodeFilterOct(out, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(out, count, stride);
    else
        return !filter[0] || strcmp(filter, "NONE") == 0;
    return true;
}

static GBytes *decompress(struct gltf *gltf, json_object *packed) {
    size_t size;
    const uint8_t *in = buffer_range(gltf, packed, &size);
    uint64_t count = gltf_count(packed, "count"), stride = gltf_count(packed, "byteStride");
    if (!in ||
        !((count && stride && stride <= STRIDE_MAX) || gltf_damaged(gltf, "bad meshopt sizes")) ||
        !limits_allow_memory((int64_t)(count * stride), gltf->err))
        return NULL;
    void *out = g_malloc0((size_t)(count * stride));
    GBytes *bytes = g_bytes_new_take(out, (size_t)(count * stride));
    if (expand(packed, out, (size_t)count, (size_t)stride, in, size)) {
        g_hash_table_insert(gltf->loaded, packed, bytes);
        return bytes;
    }
    g_bytes_unref(bytes);
    gltf_damaged(gltf, "bad meshopt data");
    return NULL;
}

const uint8_t *gltf_view(struct gltf *gltf, json_object *index, size_t *size, size_t *stride) {
    json_object *view = gltf_follow(gltf, "bufferViews", index);
    if (!view)
        return NULL;
    uint64_t declared = gltf_count(view, "byteStride");
    if (stride && declared)
        *stride = (size_t)MIN_OF(declared, 1 << 20);
    json_object *packed = gltf_extension(view, "EXT_meshopt_compression");
    if (!packed)
        return buffer_range(gltf, view, size);
    GBytes *bytes = g_hash_table_lookup(gltf->loaded, packed);
    if (!bytes)
        bytes = decompress(gltf, packed);
    return bytes ? g_bytes_get_data(bytes, size) : NULL;
}

static size_t size_of(int type) {
    return type == 5120 || type == 5121                      ? 1
           : type == 5122 || type == 5123                    ? 2
           : type == GLTF_UNSIGNED_INT || type == GLTF_FLOAT ? 4
                                                             : 0;
}

static bool describe(struct gltf *gltf, json_object *source, const char *shape, uint64_t count,
                     struct accessor *accessor) {
    static const char *const shapes[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    *accessor = (struct accessor){.count = (size_t)count, .scale = 1};
    accessor->type = (int)MIN_OF(gltf_count(source, "componentType"), INT32_MAX);
    for (int i = 0; i < COUNT_OF(shapes); i++)
        if (shapes[i] && strcmp(shapes[i], shape) == 0)
            accessor->components = i;
    accessor->stride = size_of(accessor->type) * (size_t)accessor->components;
    if (!accessor->stride || count > 6 * MODEL_TRIANGLES_MAX)
        return gltf_damaged(gltf, "an accessor has a bad type or count");
    if (gltf_flag(source, "normalized") && accessor->type < 5124)
        accessor->scale = 1 / (double[]){127, 255, 32767, 65535}[accessor->type - 5120];
    return true;
}

bool accessor_describe(struct gltf *gltf, json_object *index, struct accessor *accessor) {
    json_object *source = gltf_follow(gltf, "accessors", index);
    return source &&
           describe(gltf, source, gltf_text(source, "type"), gltf_count(source, "count"), accessor);
}

static bool attach(struct gltf *gltf, json_object *source, struct accessor *accessor) {
    size_t size, element = accessor->stride;
    const uint8_t *view =
        gltf_view(gltf, gltf_member(source, "bufferView"), &size, &accessor->stride);
    uint64_t offset = gltf_count(source, "byteOffset");
    if (!view)
        return false;
    if (accessor->count &&
        offset + (uint64_t)(accessor->count - 1) * accessor->stride + element > size)
        return gltf_damaged(gltf, "an accessor runs past its buffer");
    accessor->data = view + (accessor->count ? offset : 0);
    return true;
}

/* Makes a tightly packed copy, which is all zero if there is no bufferView, and writes the sparse
 * values into it. */
static bool apply_sparse(struct gltf *gltf, json_object *sparse, struct accessor *accessor) {
    size_t element = size_of(accessor->type) * (size_t)accessor->components;
    if (!limits_allow_memory((int64_t)accessor->count * (int64_t)element, gltf->err))
        return false;
    uint8_t *copy = accessor->owned = g_malloc0_n(accessor->count + 1, element);
    for (size_t i = 0; accessor->data && i < accessor->count; i++)
        memcpy(copy + i * element, accessor->data + i * accessor->stride, element);
    accessor->data = copy;
    accessor->stride = element;
    if (!sparse)
        return true;

    struct accessor places, values = *accessor;
    json_object *indices = gltf_member(sparse, "indices");
    if (!describe(gltf, indices, "SCALAR", gltf_count(sparse, "count"), &places))
        return false;
    values.count = places.count;
    if (!attach(gltf, indices, &places) || !attach(gltf, gltf_member(sparse, "values"), &values))
        return false;
    for (size_t i = 0; i < places.count; i++) {
        double place = -1;
        accessor_read(&places, i, &place, 1);
        if (!(place >= 0 && place < (double)accessor->count))
            return error_set(gltf->err, "a sparse index is out of range; export it again");
        memcpy(copy + (size_t)place * element, values.data + i * values.stride, element);
    }
    return true;
}

bool accessor_open(struct gltf *gltf, json_object *index, struct accessor *accessor) {
    *accessor = (struct accessor){0};
    if (!index)
        return true;
    json_object *source = gltf_follow(gltf, "accessors", index);
    json_object *sparse = gltf_member(source, "sparse");
    if (!accessor_describe(gltf, index, accessor) ||
        (gltf_member(source, "bufferView") && !attach(gltf, source, accessor)))
        return false;
    return (accessor->data && !sparse) || apply_sparse(gltf, sparse, accessor);
}

void accessor_close(struct accessor *accessor) {
    g_free(accessor->owned);
    *accessor = (struct accessor){0};
}

void accessor_read(const struct accessor *accessor, size_t element, double *out, int most) {
    if (!accessor->data)
        return;
    size_t size = size_of(accessor->type);
    const uint8_t *at = accessor->data + element * accessor->stride;
    for (int i = 0; i < MIN_OF(accessor->components, most); i++, at += size) {
        union {
            uint32_t bits;
            float number;
        } value = {0};
        for (size_t byte = 0; byte < size; byte++)
            value.bits |= (uint32_t)at[byte] << 8 * byte;
        double number = accessor->type == GLTF_FLOAT ? (double)value.number
                        : accessor->type == 5120     ? (double)(int8_t)value.bits
                        : accessor->type == 5122     ? (double)(int16_t)value.bits
                                                     : (double)value.bits;
        number *= accessor->scale;
        out[i] = accessor->scale < 1 && number < -1 ? -1 : number;
    }
}
