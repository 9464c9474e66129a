#include "assets/cache.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

bool cache_path(uint64_t key, char out[PATH_MAX]) {
    static const char *const places[][2] = {
        {"CACHE_DIRECTORY", ""}, {"XDG_CACHE_HOME", "/kmspin"}, {"HOME", "/.cache/kmspin"}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *base = getenv(places[i][0]);
        const struct passwd *user; /* an init script has no HOME */
        if (!base && i == COUNT_OF(places) - 1 && (user = getpwuid(geteuid())))
            base = user->pw_dir;
        if (base && base[0] == '/')
            return text_format(out, PATH_MAX, "%s%s/%016" PRIx64 ".flat", base, places[i][1], key);
    }
    return false;
}

struct asset *cache_load(const char *path, enum flat_kind kind) {
    struct error ignored;
    struct stat info;
    int fd = file_open_regular(path, &info, &ignored);
    if (fd < 0)
        return NULL;
    struct asset *asset = asset_map(fd, kind, &ignored);
    close(fd);
    if (asset && flat_is_fresh(&asset->file))
        return asset;
    asset_destroy(asset);
    return NULL;
}
