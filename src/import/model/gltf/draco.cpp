#include "model/gltf/draco.h"

#include <draco/compression/decode.h>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

draco_mesh *draco_decode(const void *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_free(draco_mesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded->num_points();
}

size_t draco_triangle_count(const draco_mesh *mesh) {
    return mesh->decoded->num_faces();
}

void draco_copy_indices(const draco_mesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded->face(face))
            *out++ = corner.value();
}

bool draco_copy_attribute(const draco_mesh *mesh, uint32_t id, int components, float *out) {
    auto *attribute =
        const_cast<draco::PointAttribute *>(mesh->decoded->GetAttributeByUniqueId(id));
    if (!attribute)
        return false;
    attribute->set_normalized(false); // glTF's accessor is what says so
    for (draco::PointIndex point(0); point < mesh->decoded->num_points(); ++point) {
        if (!attribute->ConvertValue(attribute->mapped_index(point),
                                     static_cast<int8_t>(components), out))
            return false;
        out += components;
    }
    return true;
}
