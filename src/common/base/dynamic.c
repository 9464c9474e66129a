#include "base/dynamic.h"

#include <dlfcn.h>
#include <string.h>

bool dynamic_load(const char *file, const char *const *names, void *functions) {
    void *handle = dlopen(file, RTLD_LAZY);
    bool ok = handle;
    for (size_t i = 0; ok && names[i]; i++) {
        void *function = dlsym(handle, names[i]);
        memcpy((char *)functions + i * sizeof function, (const void *)&function, sizeof function);
        ok = function;
    }
    return ok;
}
