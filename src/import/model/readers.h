/* Each reader fills a draft from a file's bytes, or says why it cannot. */
#pragma once

#include "model/draft.h"

typedef bool model_reader(struct draft *draft, GBytes *file, struct error *err);

model_reader read_gltf, read_obj, read_stl, read_ply, read_3mf;
