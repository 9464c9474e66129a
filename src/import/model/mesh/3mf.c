/* Reads the objects of a 3MF's build, with their colours and textures. */
#include <errno.h>

#include "content/file_kinds.h"
#include "files/limits.h"
#include "model/mesh/3mf_slicer.h"
#include "model/readers.h"

#define NESTING_MAX 64

struct builder {
    struct package package;
    struct slicer_project slicer;
    struct mesh mesh;
    struct error *err;
};

static bool refuse(const struct builder *builder, const char *detail) {
    errno = 0;
    return limits_damaged(detail, "export it again", builder->err);
}

static struct resource *find_object(struct builder *builder, const struct component *component,
                                    GHashTable **part) {
    if (!(*part = package_part(&builder->package, component->part, builder->err)))
        return NULL;
    struct resource *object = package_resource(*part, component->id);
    if (object && object->kind == RESOURCE_OBJECT)
        return object;
    refuse(builder, "an object is missing");
    return NULL;
}

/* Each object's count is worked out only once, however often the object is used. Each use also
 * counts as one extra triangle. */
static bool count_triangles(struct builder *builder, const GArray *components, int depth,
                            double *count) {
    for (guint i = 0; i < components->len; i++) {
        GHashTable *part;
        struct resource *object =
            find_object(builder, &g_array_index(components, struct component, i), &part);
        if (!object)
            return false;
        if (object->triangle_count < 0 || depth > NESTING_MAX)
            return refuse(builder, "an object contains itself");
        if (object->triangle_count == 0) {
            double own = 1 + MAX_OF(object->triangles->len, object->numbers->len / 9.0);
            object->triangle_count = -1;
            if (!count_triangles(builder, object->components, depth + 1, &own))
                return false;
            object->triangle_count = own;
        }
        *count += object->triangle_count;
    }
    return true;
}

/* Returns NULL if the index is out of range. */
static const double *numbers_at(const struct resource *resource, double index, guint each) {
    return index >= 0 && each > 0 && (index + 1) * each <= resource->numbers->len
               ? &g_array_index(resource->numbers, double, (size_t)index *each)
               : NULL;
}

static uint32_t material_of(struct builder *builder, GHashTable *part, uint32_t id) {
    struct resource *texture = package_resource(part, id);
    if (!texture || !texture->path || texture->material)
        return texture ? texture->material : 0;
    struct error err;
    const struct member *member = package_member(&builder->package, texture->path);
    GBytes *bytes = NULL;
    if (!member || member->bytes == 0 || member->bytes > PICTURE_MAX_BYTES)
        error_set(&err, "it is missing, or over the limit for a picture; export it again");
    else
        bytes = archive_unpack(builder->package.archive, member, member->bytes, &err);
    if (!bytes)
        error_prefix(&err, "\"%.200s\"", texture->path);
    struct mesh_material material = mesh_textured_material(
        &builder->mesh, draft_add_image(builder->mesh.draft, texture->path, bytes, &err));
    for (int i = 0; i < 2; i++)
        material.draft.flat.maps[MAP_COLOR].wrap[i] = texture->wrap[i];
    texture->material = mesh_add_material(&builder->mesh, &material);
    return texture->material;
}

/* Gives the corner a colour or texture coordinates, and returns the material that it needs. Of
 * several layers, only the topmost is used. */
static uint32_t apply_property(struct builder *builder, GHashTable *part,
                               const struct resource *group, double index, struct corner *corner) {
    struct mesh *mesh = &builder->mesh;
    const double *numbers;
    if (group && group->kind == RESOURCE_LAYERS &&
        (numbers = numbers_at(group, index, group->layers->len))) {
        double id = g_array_index(group->layers, double, group->layers->len - 1);
        index = numbers[group->layers->len - 1];
        group = id >= 0 && id < MESH_NONE ? package_resource(part, (uint32_t)id) : NULL;
    }
    if (group && group->kind == RESOURCE_COLORS && (numbers = numbers_at(group, index, 3)))
        mesh_set_color(mesh, corner->color = mesh->colors->len, numbers);
    if (!group || group->kind != RESOURCE_TEXCOORDS || !(numbers = numbers_at(group, index, 2)))
        return 0;
    corner->texcoord = mesh->texcoords->len;
    mesh_add_texcoord(mesh, numbers);
    return material_of(builder, part, group->group);
}

static bool add_mesh(struct builder *builder, GHashTable *part, const struct resource *object,
                     const struct affine *transform) {
    struct mesh *mesh = &builder->mesh;
    uint32_t first = mesh->positions->len, count = object->numbers->len / 3;
    for (uint32_t i = 0; i < count; i++) {
        double placed[3];
        affine_apply(transform, numbers_at(object, i, 3), 1, placed);
        mesh_add_position(mesh, placed);
    }
    bool ok = true, mirrors = affine_mirrors(transform);
    for (guint i = 0; ok && i < object->triangles->len; i++) {
        const struct package_triangle *own =
            &g_array_index(object->triangles, struct package_triangle, i);
        if (own->is_left_out)
            continue;
        const struct resource *group =
            package_resource(part, own->group == MESH_NONE ? object->group : own->group);
        uint32_t usual = own->properties[0] == MESH_NONE ? object->property : own->properties[0],
                 material = 0;
        for (int j = 0; j < 3; j++) {
            int at = mirrors ? 2 - j : j;
            struct corner corner = {own->corners[at] < count ? first + own->corners[at] : MESH_NONE,
                                    MESH_NONE, MESH_NONE, MESH_NONE};
            material = apply_property(
                builder, part, group,
                own->properties[at] == MESH_NONE ? usual : own->properties[at], &corner);
            mesh_add_corner(mesh, corner);
        }
        ok = mesh_end_face(mesh, material, builder->err);
    }
    return ok;
}

/* owner is the id of the object that has these components, or MESH_NONE for the build. */
static bool add_objects(struct builder *builder, const GArray *components, uint32_t owner,
                        struct affine outer, int depth) {
    if (depth > NESTING_MAX)
        return error_set(builder->err,
                         "its objects are nested deeper than the limit of %d levels; merge them",
                         NESTING_MAX);
    bool ok = true;
    for (guint i = 0; ok && i < components->len; i++) {
        const struct component *component = &g_array_index(components, struct component, i);
        GHashTable *part;
        const struct resource *object = find_object(builder, component, &part);
        struct affine transform = affine_multiply(outer, component->transform);
        ok = object &&
             (object->is_hidden || slicer_leaves_out(&builder->slicer, owner, component->id) ||
              (add_mesh(builder, part, object, &transform) &&
               add_objects(builder, object->components, component->id, transform, depth + 1)));
    }
    return ok;
}

static void tell_what_is_left_out(const struct builder *builder, const struct model_files *files) {
    const struct package *package = &builder->package;
    if (builder->slicer.plate_count > 1)
        result_remark(files->result, "left out: all but the first of its %d build plates",
                      builder->slicer.plate_count);
    if (builder->slicer.has_negative_part)
        result_note(files->result, files->model_path,
                    "its negative part is left out, so the hole that it makes is missing; export "
                    "the model as STL, with the negative part applied");
    if (package->is_painted || builder->slicer.is_there)
        result_remark(files->result, "left out: the colours of a slicer's filaments");
    if (package->has_mixes)
        result_remark(files->result, "left out: the colours of mixed materials");
    if (package->has_beams)
        result_note(files->result, files->model_path,
                    "its beam lattice is left out; export it as a mesh");
}

/* A sliced project may have only a printer's instructions left in it. */
static bool has_model(const struct package *package, struct error *err) {
    return package->build->len > 0 ||
           !archive_find(package->archive, "Metadata/slice_info.config") ||
           error_set(err, "%s", file_kind_named("sliced.gcode")->advice);
}

bool read_3mf(struct draft *draft, GBytes *file, struct error *err) {
    struct builder builder = {.mesh = mesh_start(draft), .err = err};
    double count = 0;
    bool ok = package_open(&builder.package, file, err) && has_model(&builder.package, err) &&
              slicer_read(&builder.slicer, &builder.package, err) &&
              count_triangles(&builder, builder.package.build, 0, &count) &&
              mesh_allow(0, (uint64_t)MIN_OF(count, 1e12), err) &&
              add_objects(&builder, builder.package.build, MESH_NONE, affine_identity, 0);
    if (ok)
        tell_what_is_left_out(&builder, &draft->files);
    slicer_clear(&builder.slicer);
    package_close(&builder.package);
    ok = ok && mesh_finish(&builder.mesh, err);
    mesh_clear(&builder.mesh);
    return ok;
}
