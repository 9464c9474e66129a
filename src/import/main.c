/* kmspin-import: turns one of the owner's files into a flat file, on standard output and in the
 * cache. On failure its last line on standard error says why, and its exit status whether the
 * failure is temporary. It also encodes previews. Only kmspin runs it. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/file.h"
#include "catalog/catalog.h"
#include "environment/environment.h"
#include "files/cache_writer.h"
#include "files/limits.h"
#include "model/model.h"
#include "picture/brand.h"
#include "picture/face.h"
#include "picture/shaped_face.h"
#include "preview/encode.h"
#include "text/arrow.h"
#include "text/qr.h"
#include "text/text.h"

typedef bool import_fn(struct result *result, const struct import_request *request,
                       struct error *err);

static bool run(const struct import_request *request, struct result *result, struct error *err) {
    static import_fn *const imports[] = {[IMPORT_FACE] = import_face,
                                         [IMPORT_SHAPED_FACE] = import_shaped_face,
                                         [IMPORT_BACKDROP] = import_backdrop,
                                         [IMPORT_LOGO] = import_logo,
                                         [IMPORT_QR] = import_qr,
                                         [IMPORT_ARROW] = import_arrow,
                                         [IMPORT_CAPTION] = import_caption,
                                         [IMPORT_NOTICE] = import_notice,
                                         [IMPORT_WARNING] = import_notice,
                                         [IMPORT_FILE_CATALOG] = import_file_catalog,
                                         [IMPORT_CATALOG] = import_catalog,
                                         [IMPORT_MODEL] = import_model,
                                         [IMPORT_ENVIRONMENT] = import_environment};
    bool ok = imports[request->kind](result, request, err);
    /* A folder plays while it is being filled. */
    if (request->kind != IMPORT_CATALOG && result_sources_changed(result))
        return error_temporary(err, "it is still being written; wait for the copy to end");
    if (!ok)
        return false;
    result_finish(result, import_request_result(request));
    return file_write_all(STDOUT_FILENO, result->bytes, result->size) ||
           error_system(err, errno, "cannot hand over the result");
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
    limits_apply();

    struct result result;
    struct error err;
    result_start(&result, request.root);
    bool ok = run(&request, &result, &err);
    if (!ok)
        fprintf(stderr, "\n%s\n", err.text);
    else if (cache[0] && !result.is_incomplete)
        cache_write(cache, result.bytes, result.size);
    result_free(&result);
    return ok ? 0 : error_is_temporary(&err) ? EX_TEMPFAIL : 1;
}
