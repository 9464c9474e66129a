#include "content/folding.h"

#include "base/path.h"

char *name_folded(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path_name(path), -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}
