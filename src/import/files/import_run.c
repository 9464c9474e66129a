#include "files/import_run.h"

#include <errno.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/file.h"
#include "files/cache_writer.h"

static bool run(import_fn *import, const struct import_request *request, struct result *result,
                struct error *err) {
    bool ok = import(result, request, err);
    /* A folder plays while it is being filled. */
    if (request->kind != IMPORT_CATALOG && result_sources_changed(result))
        return error_temporary(err, "it is still being written; wait for the copy to end");
    if (!ok)
        return false;
    result_finish(result, import_request_result(request));
    return file_write_all(STDOUT_FILENO, result->bytes, result->size) ||
           error_system(err, errno, "cannot hand over the result");
}

int import_run(import_fn *import, const struct import_request *request, const char *cache) {
    struct result result;
    struct error err;
    result_start(&result, request->root);
    result.cache = cache;
    bool ok = run(import, request, &result, &err);
    if (!ok)
        fprintf(stderr, "\n%s\n", err.text);
    else if (cache[0] && !result.is_incomplete && request->kind != IMPORT_CATALOG)
        cache_write(cache, result.bytes, result.size);
    result_free(&result);
    return ok ? 0 : error_is_temporary(&err) ? EX_TEMPFAIL : 1;
}
