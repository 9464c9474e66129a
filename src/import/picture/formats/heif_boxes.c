#include "picture/formats/heif_boxes.h"

#include <string.h>

#define HEADER_BYTES 8
#define VERSION_BYTES 4

/* Offsets in the file. */
struct box {
    size_t start, body, end;
    bool is_cut_short;
};

static uint64_t big_endian(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | at[i];
    return value;
}

/* Moves on to the box that starts at box->end. */
static bool next_box(const uint8_t *bytes, size_t end, struct box *box) {
    size_t start = box->end, header = HEADER_BYTES;
    if (start > end || end - start < header)
        return false;
    uint64_t size = big_endian(bytes + start, 4);
    if (size == 1 && end - start >= 2 * header) {
        size = big_endian(bytes + start + header, 8);
        header *= 2;
    }
    size = size ? size : end - start;
    *box = (struct box){start, start + header, start + (size_t)MIN(size, end - start),
                        size > end - start};
    return size >= header;
}

static bool is_type(const uint8_t *bytes, const struct box *box, const char *type) {
    return memcmp(bytes + box->start + 4, type, 4) == 0;
}

static bool find_box(const uint8_t *bytes, size_t start, size_t end, const char *type,
                     struct box *box) {
    for (box->end = start; next_box(bytes, end, box);)
        if (is_type(bytes, box, type))
            return true;
    return false;
}

/* An unfinished copy may already have its full size, and the decoders would make a picture of the
 * zeros at its end. A valid file may end with EXIF data and some padding, but that is never over 64
 * kB. */
static bool ends_in_zeros(const uint8_t *bytes, const struct box *box) {
    size_t count = CLAMP((box->end - box->body) / 8, 4096, 65536);
    const uint8_t *tail = bytes + box->end - MIN(count, box->end);
    return count < box->end - box->body && tail[0] == 0 && memcmp(tail, tail + 1, count - 1) == 0;
}

/* Only the "meta" and "mdat" boxes are checked, as a motion photo may have arbitrary bytes after
 * them. */
bool heif_boxes_are_cut_short(const uint8_t *bytes, size_t size) {
    struct box box;
    return (find_box(bytes, 0, size, "meta", &box) && box.is_cut_short) ||
           (find_box(bytes, 0, size, "mdat", &box) &&
            (box.is_cut_short || ends_in_zeros(bytes, &box)));
}

GBytes *heif_boxes_unshare(const uint8_t *bytes, size_t size) {
    struct box meta, links;
    if (!find_box(bytes, 0, size, "meta", &meta) ||
        !find_box(bytes, meta.body + VERSION_BYTES, meta.end, "iref", &links) ||
        links.end - links.body < VERSION_BYTES)
        return NULL;
    size_t id_bytes = bytes[links.body] == 0 ? 2 : 4;
    uint8_t *copy = NULL;
    for (struct box link = {.end = links.body + VERSION_BYTES};
         next_box(bytes, links.end, &link);) {
        if ((is_type(bytes, &link, "auxl") || is_type(bytes, &link, "cdsc")) &&
            link.end - link.body >= id_bytes + 2 &&
            big_endian(bytes + link.body + id_bytes, 2) > 1) {
            copy = copy ? copy : g_memdup2(bytes, size);
            memset(copy + link.start + 4, 'x', 4); /* a reference type that libheif ignores */
        }
    }
    return copy ? g_bytes_new_take(copy, size) : NULL;
}

bool heif_boxes_name_alpha(const uint8_t *bytes, size_t size) {
    static const char hevc[] = "urn:mpeg:hevc:2015:auxid:1", any[] = ":auxiliary:alpha";
    struct box meta;
    return find_box(bytes, 0, size, "meta", &meta) &&
           (memmem(bytes + meta.start, meta.end - meta.start, hevc, sizeof hevc) ||
            memmem(bytes + meta.start, meta.end - meta.start, any, sizeof any));
}
