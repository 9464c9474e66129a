/* Each target hands one input to a parser, and returns whether the parser accepted it. A target
 * runs in an empty scratch folder. It aborts if the parser breaks a promise. */
#pragma once

#include <glib.h>

#include "base/util.h"

#define REQUIRE(condition) g_assert_true(condition)

typedef bool fuzz_fn(const uint8_t *bytes, size_t size);

/* imports.c */
fuzz_fn fuzz_model, fuzz_3mf, fuzz_folder, fuzz_zip, fuzz_svg, fuzz_radiance, fuzz_heif, fuzz_pdf;

/* texts.c */
fuzz_fn fuzz_settings, fuzz_ini_editor, fuzz_names;

/* flat.c: tries the input as a whole flat file, and as the body of each kind. */
fuzz_fn fuzz_flat;

void write_file(const char *path, const void *bytes, size_t size);
