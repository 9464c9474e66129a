#include "files/optional.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "files/limits.h"

bool optional_load(const struct optional_library *library, void *functions, struct error *err) {
    bool ok = dynamic_load(library->file, library->names, functions);
    const char *why = ok ? NULL : dlerror();
    if (why &&
        (strstr(why, "failed to map") || strstr(why, "cannot map") || strstr(why, "allocate")))
        return limits_no_memory(err);
    errno = 0; /* the search for the library leaves errno set */
    return ok || error_set(err, "the decoder for %s is not installed; install the package %s",
                           library->files_it_reads, library->package);
}
