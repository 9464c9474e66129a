#include "flat/picture.h"

#include <pthread.h>
#include <string.h>

uint64_t picture_new_id(void) {
    /* Imports are read on several threads, and ARMv5 has no 64-bit atomics. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t last;
    pthread_mutex_lock(&lock);
    uint64_t id = ++last;
    pthread_mutex_unlock(&lock);
    return id;
}

int picture_full_level_count(int width_px, int height_px) {
    int count = 1;
    for (int side = MAX_OF(width_px, height_px); side > 1; side /= 2)
        count++;
    return count;
}

size_t picture_levels_bytes(int width_px, int height_px, int level_count) {
    size_t bytes = 0;
    for (int level = 0; level < level_count; level++)
        bytes += (size_t)MAX_OF(width_px >> level, 1) * (size_t)MAX_OF(height_px >> level, 1) * 4;
    return bytes;
}

static bool is_power_of_two(uint32_t value) {
    return (value & (value - 1)) == 0;
}

static bool is_possible_clip(const struct picture_header *header) {
    int64_t length_ns = header->traits.clip.length_ns;
    return length_ns >= CLIP_LENGTH_MIN_NS && length_ns <= CLIP_LENGTH_MAX_NS &&
           (header->width_px | header->height_px) % 2 == 0;
}

bool picture_parse(const uint8_t *bytes, size_t size, struct picture *picture, struct error *err) {
    struct picture_header header = {0};
    if (size >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    if (header.width_px < 1 || header.width_px > PICTURE_SIDE_MAX_PX || header.height_px < 1 ||
        header.height_px > PICTURE_SIDE_MAX_PX || header.traits.placing >= PLACING_COUNT ||
        header.traits.aspect > ASPECT_MAX ||
        (header.traits.clip.length_ns && !is_possible_clip(&header)))
        return error_set(err, "the imported picture has an impossible size");

    int width = (int)header.width_px, height = (int)header.height_px;
    bool mipmapped = is_power_of_two(header.width_px) && is_power_of_two(header.height_px) &&
                     header.level_count == (uint32_t)picture_full_level_count(width, height);
    size_t text_bytes = header.traits.shader.text_bytes;
    if (text_bytes ? header.level_count != 0 || header.traits.clip.length_ns ||
                         size - sizeof header != text_bytes || bytes[size - 1] != '\0'
                   : (header.level_count != 1 && !mipmapped) ||
                         size - sizeof header !=
                             picture_levels_bytes(width, height, (int)header.level_count))
        return error_set(err, "the imported picture has the wrong length");

    *picture = (struct picture){.id = picture_new_id(),
                                .width_px = width,
                                .height_px = height,
                                .level_count = (int)header.level_count,
                                .levels = bytes + sizeof header,
                                .traits = header.traits,
                                .shader = text_bytes ? (const char *)bytes + sizeof header : NULL};
    return true;
}

/* Spreads a pixel's four bytes over 16 bits each, so that one addition sums all channels. */
static uint64_t spread(const uint8_t *pixel) {
    uint32_t packed;
    memcpy(&packed, pixel, sizeof packed);
    return (packed | (uint64_t)packed << 24) & UINT64_C(0x00ff00ff00ff00ff);
}

struct image picture_halve(const struct image *from, uint8_t *to) {
    struct image half = {MAX_OF(from->width_px / 2, 1), MAX_OF(from->height_px / 2, 1), to};
    size_t pitch = (size_t)from->width_px * 4;
    size_t right = from->width_px > 1 ? 4 : 0, down = from->height_px > 1 ? pitch : 0;
    for (int y = 0; y < half.height_px; y++) {
        const uint8_t *in = from->pixels + 2 * (size_t)y * pitch;
        for (int x = 0; x < half.width_px; x++, in += 8, to += 4) {
            /* Round halves up and down alternately, or each level would be a little brighter. */
            uint64_t rounding = UINT64_C(0x0002000200020002) >> ((x ^ y) & 1);
            uint64_t sum = spread(in) + spread(in + right) + spread(in + down) +
                           spread(in + down + right) + rounding;
            sum = sum >> 2 & UINT64_C(0x00ff00ff00ff00ff);
            uint32_t packed = (uint32_t)(sum | sum >> 24);
            memcpy(to, &packed, sizeof packed);
        }
    }
    return half;
}
