/* A C wrapper for Draco, which has only a C++ interface. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns NULL if the mesh cannot be decoded. */
struct draco_mesh *draco_decode(const void *bytes, size_t size);
void draco_free(struct draco_mesh *mesh);

size_t draco_vertex_count(const struct draco_mesh *mesh);
size_t draco_triangle_count(const struct draco_mesh *mesh);
void draco_copy_indices(const struct draco_mesh *mesh, uint32_t *out);

/* Copies the attribute with this id as floats, without normalising integers. */
bool draco_copy_attribute(const struct draco_mesh *mesh, uint32_t id, int components, float *out);

#ifdef __cplusplus
}
#endif
