/* kmspin-import: turns one of the owner's files into a flat file, on standard output and in the
 * cache. It passes a clip on to kmspin-video. It also encodes previews. Only kmspin runs it. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "catalog/catalog.h"
#include "environment/environment.h"
#include "files/import_run.h"
#include "files/limits.h"
#include "files/module.h"
#include "flat/clip.h"
#include "flat/shader.h"
#include "model/model.h"
#include "picture/brand.h"
#include "picture/face.h"
#include "picture/motion.h"
#include "picture/packed.h"
#include "picture/shaped_face.h"
#include "preview/encode.h"
#include "text/arrow.h"
#include "text/qr.h"
#include "text/text.h"

static bool import_shader_text(struct result *result, const struct import_request *request,
                               struct error *err) {
    g_autoptr(GBytes) text = result_read_source(result, request->subject, SHADER_MAX_BYTES, err);
    if (text)
        result_append(result, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    return text;
}

static bool import(struct result *result, const struct import_request *request, struct error *err) {
    switch (request->kind) {
    case IMPORT_FACE:
        return import_face(result, request, err);
    case IMPORT_SHAPED_FACE:
        return import_shaped_face(result, request, err);
    case IMPORT_FILE_CATALOG:
        return import_file_catalog(result, request, err);
    case IMPORT_CATALOG:
        return import_catalog(result, request, err);
    case IMPORT_ENVIRONMENT:
        return import_environment(result, request, err);
    case IMPORT_SHADER_TEXT:
        return import_shader_text(result, request, err);
    case IMPORT_BACKDROP:
        return MODULE_CALL("overlays", import_backdrop, err, result, request);
    case IMPORT_LOGO:
        return MODULE_CALL("overlays", import_logo, err, result, request);
    case IMPORT_QR:
        return MODULE_CALL("overlays", import_qr, err, result, request);
    case IMPORT_ARROW:
        return MODULE_CALL("overlays", import_arrow, err, result, request);
    case IMPORT_CAPTION:
        return MODULE_CALL("overlays", import_caption, err, result, request);
    case IMPORT_NOTICE:
    case IMPORT_WARNING:
        return MODULE_CALL("overlays", import_notice, err, result, request);
    case IMPORT_MODEL:
        return MODULE_CALL("model", import_model, err, result, request);
    default:
        return error_set(err, FLAT_OTHER_RELEASE);
    }
}

/* An animated picture still has its first frame to show, until the package is installed. */
static bool import_without_video(struct result *result, const struct import_request *request,
                                 struct error *err) {
    char helper[PATH_MAX];
    file_find_helper(VIDEO_HELPER_NAME, helper);
    result_depend_on(result, helper);
    if (motion_of(request->subject, request->root) == MOTION_VIDEO)
        return error_set(err, NO_VIDEO_HELPER);
    result_remark(result, "to play its animation, install the package " VIDEO_HELPER_NAME);
    return import(result, request, err);
}

static int encode_preview(void) {
    struct error err;
    if (preview_encode(stdin, STDOUT_FILENO, &err))
        return 0;
    fprintf(stderr, "%s\n", err.text);
    return 1;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], PREVIEW_ARGUMENT) == 0)
        return encode_preview();
    struct import_request request;
    const char *cache;
    if (!import_request_read(argc, argv, &request, &cache)) {
        fputs(argc < 4 ? "kmspin-import is run by kmspin; try 'kmspin check FILE'\n"
                       : FLAT_OTHER_RELEASE "\n",
              stderr);
        return 2;
    }
    limits_apply(STDERR_FILENO);
    bool is_clip = import_request_is_face(&request) && motion_of(request.subject, request.root);
    char helper[PATH_MAX];
    if (is_clip && file_find_helper(VIDEO_HELPER_NAME, helper))
        execv(helper, argv);
    return import_run(is_clip ? import_without_video : import, &request, cache,
                      &(struct packer){picture_pack, picture_unpack});
}
