#include "loader/cache.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

uint64_t cache_key(uint64_t hash, const char *path) {
    char folder[PATH_MAX];
    bool is_relative = path[0] != '/' && getcwd(folder, sizeof folder);
    return hash_text(hash_text(hash, KMSPIN_VERSION), is_relative ? folder : "");
}

void cache_path(uint64_t key, const char *ending, char out[PATH_MAX]) {
    static const char *const places[][2] = {
        {"CACHE_DIRECTORY", ""}, {"XDG_CACHE_HOME", "/kmspin"}, {"HOME", "/.cache/kmspin"}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *base = getenv(places[i][0]);
        const struct passwd *user; /* an init script has no HOME */
        if (!base && i == COUNT_OF(places) - 1 && (user = getpwuid(geteuid())))
            base = user->pw_dir;
        if (base && base[0] == '/' &&
            text_format(out, PATH_MAX, "%s%s/%016" PRIx64 "%s", base, places[i][1], key, ending))
            return;
    }
    out[0] = '\0';
}

struct asset *cache_load(const char *path, enum flat_kind kind, const atomic_bool *stop) {
    struct error ignored;
    struct stat info;
    int fd = file_open_regular(path, &info, &ignored);
    if (fd < 0)
        return NULL;
    /* The file's time tells the helper that the entry is still in use. */
    if (llabs(time(NULL) - info.st_mtime) > FLAT_KEPT_S / 2)
        futimens(fd, NULL);
    struct asset *asset = flat_is_intact(fd, stop) ? asset_map(fd, kind, &ignored) : NULL;
    close(fd);
    if (asset && flat_is_fresh(asset->file.sources, stop))
        return asset;
    asset_destroy(asset);
    return NULL;
}
