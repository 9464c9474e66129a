#include "files/import_run.h"

#include <errno.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/file.h"
#include "files/cache_writer.h"

static bool hand_over(const struct result *result, struct error *err) {
    return file_write_all(STDOUT_FILENO, result->bytes, result->size) ||
           error_system(err, errno, "cannot hand over the result");
}

static bool run(import_fn *import, const struct import_request *request, struct result *result,
                struct error *err) {
    bool ok = import(result, request, err);
    /* A folder plays while it is being filled. */
    if (request->kind != IMPORT_CATALOG && result_sources_changed(result))
        return error_temporary(err, "it is still being written; wait for the copy to end");
    if (!ok)
        return false;
    result_finish(result, import_request_result(request));
    return hand_over(result, err);
}

static int conclude(struct result *result, bool ok, const struct error *err) {
    if (!ok)
        fprintf(stderr, "\n%s\n", err->text);
    result_free(result);
    return ok ? 0 : error_is_temporary(err) ? EX_TEMPFAIL : 1;
}

int import_run(import_fn *import, const struct import_request *request, const char *cache,
               const struct packer *packer) {
    struct result result;
    struct error err;
    if (packer && import_request_is_face(request)) {
        if (cache_entry_unpack(cache, packer->unpack, &result))
            return conclude(&result, hand_over(&result, &err), &err);
        result_free(&result);
    }
    result_start(&result, request->root);
    result.cache = cache;
    bool ok = run(import, request, &result, &err);
    if (ok && cache[0] && !result.is_incomplete && request->kind != IMPORT_CATALOG)
        cache_write(cache, &result, packer ? packer->pack : NULL);
    return conclude(&result, ok, &err);
}
