/* The helper's modules, each of which holds the code that needs some large libraries. Loading all
 * those libraries would take nearly three times as long as the rest of its start. mk/build.mk says
 * which files each module has. A module may call any function of the helper itself. */
#pragma once

#include "base/error.h"

/* Returns NULL if the module cannot be loaded. */
void *module_find(const char *module, const char *function, struct error *err);

/* Calls a module's function, whose last argument is err. Gives 0 if the module cannot be loaded. */
#define MODULE_CALL(module, function, err, ...)                                                    \
    __extension__({                                                                                \
        __typeof__(function) *found = module_find(module, #function, err);                         \
        found ? found(__VA_ARGS__, err) : 0;                                                       \
    })
