/* What a slicer's project says about its own 3MF. PrusaSlicer, Bambu Studio and their forks store
 * support blockers and modifiers as if they were part of the model, and say otherwise only in a
 * file of their own. Bambu Studio also lays several build plates out side by side. */
#pragma once

#include "model/mesh/3mf_package.h"

struct slicer_project {
    GHashTable *other_parts; /* for slicer_leaves_out() */
    int plate_count;         /* of plates that have something on them */
    bool is_there, has_negative_part;
};

/* Marks the triangles that are not part of the model, and takes all but the first plate out of the
 * build. Call slicer_clear() even if this fails. */
bool slicer_read(struct slicer_project *project, struct package *package, struct error *err);
void slicer_clear(struct slicer_project *project);

/* Whether a component of an object in the main part is not part of the model. */
bool slicer_leaves_out(const struct slicer_project *project, uint32_t object, uint32_t component);
