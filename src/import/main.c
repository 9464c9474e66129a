/* kmspin-import: turns one of the owner's files into a flat file, on standard output and in the
 * cache. On failure its last line on standard error says why. Only kmspin runs it. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "import/caps.h"
#include "import/catalog.h"
#include "import/face.h"
#include "import/model.h"
#include "import/store.h"
#include "import/text.h"

struct options {
    const char *command, *subject;
    char *cache, *root;
    int fit, side, notice, width, height, up, triangles, texture_mb;
};

static bool read_options(int argc, char **argv, struct options *options) {
    const GOptionEntry entries[] = {
        {"cache", 0, 0, G_OPTION_ARG_FILENAME, &options->cache, NULL, NULL},
        {"root", 0, 0, G_OPTION_ARG_FILENAME, &options->root, NULL, NULL},
        {"fit", 0, 0, G_OPTION_ARG_INT, &options->fit, NULL, NULL},
        {"side", 0, 0, G_OPTION_ARG_INT, &options->side, NULL, NULL},
        {"notice", 0, 0, G_OPTION_ARG_INT, &options->notice, NULL, NULL},
        {"width", 0, 0, G_OPTION_ARG_INT, &options->width, NULL, NULL},
        {"height", 0, 0, G_OPTION_ARG_INT, &options->height, NULL, NULL},
        {"up", 0, 0, G_OPTION_ARG_INT, &options->up, NULL, NULL},
        {"triangles", 0, 0, G_OPTION_ARG_INT, &options->triangles, NULL, NULL},
        {"texture-mb", 0, 0, G_OPTION_ARG_INT, &options->texture_mb, NULL, NULL},
        {0},
    };
    /* The subject is the owner's text, and stays clear of the option parser. */
    if (argc < 4 || strcmp(argv[argc - 3], "--") != 0)
        return false;
    options->command = argv[argc - 2];
    options->subject = argv[argc - 1];
    argc -= 3;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    return g_option_context_parse(context, &argc, &argv, NULL);
}

static bool run(const struct options *options, struct result *result, struct error *err) {
    if (strcmp(options->command, "face") == 0)
        return import_face(result, options->subject, (enum fit)options->fit, options->side, err);
    if (strcmp(options->command, "text") == 0)
        return import_text(result, options->subject, options->notice, options->width,
                           options->height, err);
    if (strcmp(options->command, "catalog") == 0)
        return import_catalog(result, options->subject, err);
    if (strcmp(options->command, "model") == 0)
        return import_model(result,
                            &(struct model_request){options->subject, options->root,
                                                    (enum up_axis)options->up, options->triangles,
                                                    options->side, options->texture_mb},
                            err);
    return error_set(err, "kmspin-import is from another release; install both together");
}

int main(int argc, char **argv) {
    struct options options = {0};
    if (!read_options(argc, argv, &options)) {
        fputs("kmspin-import is run by kmspin; try 'kmspin check FILE'\n", stderr);
        return 2;
    }
    caps_apply();

    struct result result;
    struct error err;
    result_start(&result);
    bool ok = run(&options, &result, &err) &&
              (file_write_all(STDOUT_FILENO, result.bytes->data, result.bytes->len) ||
               error_system(&err, errno, "cannot hand over the result"));
    if (!ok)
        fprintf(stderr, "\n%s\n", err.text);
    else if (options.cache && options.cache[0])
        store_in_cache(options.cache, result.bytes->data, result.bytes->len);
    result_free(&result);
    g_free(options.cache);
    g_free(options.root);
    return ok ? 0 : 1;
}
