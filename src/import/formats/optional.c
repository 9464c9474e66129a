#include "import/formats/optional.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "import/limits.h"

bool optional_load(const struct optional_library *library, void *functions, struct error *err) {
    void *handle = dlopen(library->file, RTLD_LAZY);
    const char *why = handle ? NULL : dlerror();
    if (why &&
        (strstr(why, "failed to map") || strstr(why, "cannot map") || strstr(why, "allocate")))
        return limits_no_memory(err);
    bool ok = handle;
    for (size_t i = 0; ok && library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        memcpy((char *)functions + i * sizeof function, (const void *)&function, sizeof function);
        ok = function;
    }
    errno = 0; /* the search for it leaves one */
    return ok || error_set(err, "the decoder for %s is not installed; install the package %s",
                           library->files_it_reads, library->package);
}
