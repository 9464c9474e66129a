/* Stand-ins for the calls that would spend the fuzzer's time outside our parsers, or hide a
 * fault from the sanitizers. mk/fuzz.mk finds their names here, and tells the linker. */
#include <string.h>

#include "files/limits.h"
#include "files/module.h"
#include "files/vfs.h"
#include "picture/font.h"
#include "picture/formats/decoder.h"
#include "settings/keys.h"

#define STANDS_IN_FOR(function) __asm__("__wrap_" #function)

#define MEMORY_BYTES (4 * MEGABYTE)

__typeof__(vfs_read) real_vfs_read __asm__("__real_vfs_read");
__typeof__(setting_key_nearest) real_nearest __asm__("__real_setting_key_nearest");

__typeof__(vfs_read) read_exact_copy STANDS_IN_FOR(vfs_read);
__typeof__(limits_allow_memory) allow_little STANDS_IN_FOR(limits_allow_memory);
__typeof__(setting_key_nearest) seldom_find_nearest STANDS_IN_FOR(setting_key_nearest);
__typeof__(decode_picture) make_up_picture STANDS_IN_FOR(decode_picture);
__typeof__(decode_info) make_up_info STANDS_IN_FOR(decode_info);
__typeof__(module_find) find_page_counter STANDS_IN_FOR(module_find);
__typeof__(font_is_installed) make_up_font STANDS_IN_FOR(font_is_installed);
__typeof__(font_has_letters) make_up_letters STANDS_IN_FOR(font_has_letters);

/* AddressSanitizer sees a read past the end of an allocation, but not past the end of a file that
 * is mapped. */
GBytes *read_exact_copy(const char *path, const char *root, int64_t max_bytes, bool *is_too_large,
                        struct error *err) {
    g_autoptr(GBytes) file = real_vfs_read(path, root, max_bytes, is_too_large, err);
    return file ? g_bytes_new(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) : NULL;
}

/* A few bytes can ask for millions of triangles, which would take minutes. */
bool allow_little(int64_t bytes, struct error *err) {
    return bytes <= MEMORY_BYTES || limits_no_memory(err);
}

/* Nearly every mutant has a misspelt key, and the search for the right one takes most of its time.
 */
const struct setting_key *seldom_find_nearest(const char *section, const char *name) {
    return strlen(name) % 8 == 5 ? real_nearest(section, name) : NULL;
}

/* A picture's size and colour come from its file's length, so that the fuzzer can vary them. */
bool make_up_info(struct decode_request request, struct picture_info *info, struct error *err) {
    int number = (int)(request.size % 60);
    *info = (struct picture_info){1 + number % 3, 1 + number % 5, number % 2,
                                  .is_drawing = number % 4 == 3};
    return request.size > 1 || error_set(err, "this is no picture");
}

bool make_up_picture(const struct decode_request *request, struct decoded *out, struct error *err) {
    struct picture_info info;
    *out = (struct decoded){0};
    if (!make_up_info(*request, &info, err) ||
        !decode_allocate(out, info.is_logo, info.width_px, info.height_px, err))
        return false;
    gdk_pixbuf_fill(out->pixels, (uint32_t)hash_bytes(HASH_START, request->bytes, request->size));
    return true;
}

static int make_up_pages(const uint8_t *, size_t size, struct error *) {
    return 1 + (int)(size % 8);
}

/* With the stand-ins above, nothing else is asked of a module. */
void *find_page_counter(const char *, const char *, struct error *) {
    return (void *)make_up_pages;
}

bool make_up_font(const char *family) {
    return strlen(family) % 2;
}

bool make_up_letters(const char *text) {
    return strlen(text) % 2;
}
