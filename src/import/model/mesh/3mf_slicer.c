#include "model/mesh/3mf_slicer.h"

#include <string.h>

struct walk {
    struct slicer_project *project;
    struct package *package;
    uint32_t object;
    uint32_t first, last; /* the triangles of the latest volume */
    uint64_t marked;      /* the number of triangles that have been marked */
    bool is_plate_new;
    GHashTable *on_first_plate; /* pairs of an object and one of its instances */
};

static uint64_t pair_of(uint32_t one, uint32_t other) {
    return (uint64_t)one << 32 | other;
}

static GHashTable *new_pairs(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void add_pair(GHashTable *pairs, uint32_t one, uint32_t other) {
    g_hash_table_add(pairs, g_memdup2(&(uint64_t){pair_of(one, other)}, sizeof(uint64_t)));
}

static bool has_pair(GHashTable *pairs, uint32_t one, uint32_t other) {
    return g_hash_table_contains(pairs, &(uint64_t){pair_of(one, other)});
}

/* Volumes do not overlap, so a file that marks more triangles than it has gets no more work. */
static void leave_out_volume(struct walk *walk) {
    const struct resource *object = package_resource(walk->package->main_part, walk->object);
    for (uint32_t i = walk->first; object && i <= walk->last && i < object->triangles->len &&
                                   walk->marked++ < walk->package->triangles;
         i++)
        g_array_index(object->triangles, struct package_triangle, i).is_left_out = true;
}

static void read_metadata(struct walk *walk, const struct reader *element) {
    struct word key = element_attribute(element, "key"),
                value = element_attribute(element, "value");
    if (word_is(key, "volume_type") && !word_is(value, "modelpart")) {
        walk->project->has_negative_part |= word_is(value, "negativevolume");
        leave_out_volume(walk);
    } else if (word_is(key, "object_id")) {
        walk->object = element_index(element, "value");
        walk->project->plate_count += walk->is_plate_new;
        walk->is_plate_new = false;
    } else if (word_is(key, "instance_id") && walk->project->plate_count == 1) {
        add_pair(walk->on_first_plate, walk->object, element_index(element, "value"));
    }
}

static void visit(void *context, const struct reader *element, const char *name) {
    struct walk *walk = context;
    struct word subtype = element_attribute(element, "subtype");
    walk->project->is_there = true;
    if (strcmp(name, "object") == 0) {
        walk->object = element_index(element, "id");
    } else if (strcmp(name, "volume") == 0) {
        walk->first = element_index(element, "firstid");
        walk->last = element_index(element, "lastid");
    } else if (strcmp(name, "part") == 0 && subtype.length && !word_is(subtype, "normal_part")) {
        walk->project->has_negative_part |= word_is(subtype, "negative_part");
        add_pair(walk->project->other_parts, walk->object, element_index(element, "id"));
    } else if (strcmp(name, "plate") == 0) {
        walk->is_plate_new = true;
    } else if (strcmp(name, "metadata") == 0) {
        read_metadata(walk, element);
    }
}

/* An object's instances are numbered in the order of the build. */
static void keep_first_plate(GArray *build, GHashTable *on_first_plate) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    struct component *items = (struct component *)(void *)build->data;
    guint kept = 0;
    for (guint i = 0; i < build->len; i++) {
        struct component item = items[i];
        guint instance = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(item.id)));
        g_hash_table_insert(counts, GUINT_TO_POINTER(item.id), GUINT_TO_POINTER(instance + 1));
        if (has_pair(on_first_plate, item.id, instance)) {
            items[i] = items[kept];
            items[kept++] = item;
        }
    }
    if (kept > 0)
        g_array_set_size(build, kept);
}

bool slicer_read(struct slicer_project *project, struct package *package, struct error *err) {
    *project = (struct slicer_project){.other_parts = new_pairs()};
    g_autoptr(GHashTable) on_first_plate = new_pairs();
    struct walk walk = {project, package, .first = MESH_NONE, .on_first_plate = on_first_plate};
    if (!package_visit(package, "Metadata/Slic3r_PE_model.config", visit, &walk, err) ||
        !package_visit(package, "Metadata/model_settings.config", visit, &walk, err))
        return false;
    if (project->plate_count > 1)
        keep_first_plate(package->build, on_first_plate);
    return true;
}

void slicer_clear(struct slicer_project *project) {
    g_clear_pointer(&project->other_parts, g_hash_table_unref);
}

bool slicer_leaves_out(const struct slicer_project *project, uint32_t object, uint32_t component) {
    return has_pair(project->other_parts, object, component);
}
