/* libFuzzer's entry points, except for the mutator. FUZZ_TARGET names the target to run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/targets.h"

static const struct target {
    const char *name;
    fuzz_fn *run;
} targets[] = {
    {"obj", fuzz_model},         {"ply", fuzz_model},         {"stl", fuzz_model},
    {"gltf", fuzz_model},        {"glb", fuzz_model},         {"3mf", fuzz_3mf},
    {"folder", fuzz_folder},     {"zip", fuzz_zip},           {"svg", fuzz_svg},
    {"radiance", fuzz_radiance}, {"heif", fuzz_heif},         {"pdf", fuzz_pdf},
    {"names", fuzz_names},       {"settings", fuzz_settings}, {"ini-editor", fuzz_ini_editor},
    {"flat", fuzz_flat},
};

static const struct target *target;
static char *scratch, *first_folder;
static long accepted;

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void finish(void) {
    fprintf(stderr, "stat::accepted: %ld\n", accepted);
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        unlink(path);
    }
    rmdir(scratch);
}

int LLVMFuzzerInitialize(int *, char ***) {
    for (int i = 0; i < COUNT_OF(targets); i++)
        if (g_strcmp0(getenv("FUZZ_TARGET"), targets[i].name) == 0)
            target = &targets[i];
    if (!target) {
        fputs("Set FUZZ_TARGET to one of the names in tests/fuzz/main.c.\n", stderr);
        exit(2);
    }
    first_folder = g_get_current_dir();
    scratch = g_dir_make_tmp("kmspin-fuzz-XXXXXX", NULL);
    REQUIRE(scratch && atexit(finish) == 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    REQUIRE(chdir(scratch) == 0);
    accepted += target->run(bytes, size);
    REQUIRE(chdir(first_folder) == 0); /* libFuzzer's own paths may be relative */
    return 0;
}
