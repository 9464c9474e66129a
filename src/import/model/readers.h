/* Each fills a draft from a file's bytes, or says why it cannot. */
#pragma once

#include "import/model/draft.h"

enum mesh_format {
    FORMAT_OBJ,
    FORMAT_STL,
    FORMAT_PLY,
};

bool read_gltf(struct draft *draft, GBytes *file, struct error *err);
bool read_with_assimp(struct draft *draft, GBytes *file, enum mesh_format format,
                      struct error *err);

/* What has to be done before assimp sees a file. It takes a file that is cut short for a whole
 * one, has no limit on size, and reads positions as floats, which ruins survey coordinates.
 * Returns the bytes to give it, with positions moved near the origin if need be, or NULL. */
GBytes *preflight_obj(GBytes *file, struct error *err);
GBytes *preflight_stl(GBytes *file, struct error *err);
GBytes *preflight_ply(GBytes *file, struct error *err);

#define ASSIMP_BYTES_PER_TRIANGLE 330
#define MODEL_CUT_SHORT "the file is cut short; copy it again"
