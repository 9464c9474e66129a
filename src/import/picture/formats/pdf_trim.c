#include "picture/formats/pdf_trim.h"

#include <gio/gio.h>
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "files/limits.h"

#define NAME_BYTES 8
#define PAGE_WITHIN_BYTES 16384 /* how far the rest of a page's dictionary is looked for */
#define BOXES_MAX 2000
#define STREAMS_MAX 2000
#define UNPACKED_MAX_BYTES (16 * MEGABYTE) /* for all the object streams together */
#define ZLIB_HEADER_BYTES 2

static const char crop_name[] = "/CropBox";

/* Some bytes, which are copied only once something in them has to change. */
struct text {
    const char *start, *end;
    char *copy;
};

static const char *find(const char *word, const char *from, const char *end) {
    return memmem(from, (size_t)(end - from), word, strlen(word));
}

static void overwrite(struct text *text, const char *at, const char *bytes, size_t count) {
    size_t size = (size_t)(text->end - text->start);
    if (!text->copy && (text->copy = g_try_malloc(size)))
        memcpy(text->copy, text->start, size);
    if (text->copy)
        memcpy(text->copy + (at - text->start), bytes, count);
}

/* The area of the box after a name, or infinity if no four numbers follow. */
static double area_after(const char *name, const char *end) {
    g_autofree char *text =
        g_strndup(name + NAME_BYTES, MIN_OF((size_t)(end - name) - NAME_BYTES, 160));
    char *next = text + strspn(text, " \t\r\n");
    if (*next++ != '[')
        return INFINITY;
    double corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = g_ascii_strtod(next, &next);
    double area = fabs((corners[2] - corners[0]) * (corners[3] - corners[1]));
    return area > 0 ? area : INFINITY;
}

/* Goes from at towards limit, and stops at the "<<" or ">>" of the dictionary that at is in. */
static const char *edge_of_dictionary(const char *at, const char *limit) {
    int step = limit > at ? 1 : -1, depth = 1;
    char outwards = step > 0 ? '>' : '<';
    for (int left = (int)MIN_OF((limit - at) * step, PAGE_WITHIN_BYTES); depth && left > 1;) {
        int length = (*at == '<' || *at == '>') && at[step] == *at ? 2 : 1;
        if (length == 2)
            depth += *at == outwards ? -1 : 1;
        at += length * step;
        left -= length;
    }
    return at;
}

static void rename_boxes(struct text *text) {
    const char *trim = text->start, *end = text->end;
    for (int i = 0; i < BOXES_MAX && (trim = find("/TrimBox", trim, end));
         i++, trim += NAME_BYTES) {
        const char *crop =
            find(crop_name, edge_of_dictionary(trim, text->start), edge_of_dictionary(trim, end));
        if (area_after(trim, end) >= (crop ? area_after(crop, end) : INFINITY))
            continue; /* someone has since cropped the page further */
        overwrite(text, trim, crop_name, NAME_BYTES);
        if (crop)
            overwrite(text, crop, "/X", 2);
    }
}

/* The stream is packed again into the space that it had. Poppler does not read the checksum at its
 * end, so those four bytes are spare. Returns how many bytes it unpacked into space. */
static size_t rename_boxes_in_stream(struct text *file, const char *packed, char *space,
                                     size_t space_bytes) {
    g_autoptr(GZlibDecompressor) unpacker = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    gsize packed_bytes = 0, unpacked_bytes = 0;
    if (g_converter_convert(G_CONVERTER(unpacker), packed, (gsize)(file->end - packed), space,
                            space_bytes, G_CONVERTER_INPUT_AT_END, &packed_bytes, &unpacked_bytes,
                            NULL) != G_CONVERTER_FINISHED)
        return unpacked_bytes;
    struct text objects = {space, space + unpacked_bytes, NULL};
    rename_boxes(&objects);
    g_autofree char *renamed = objects.copy;
    if (!renamed)
        return unpacked_bytes;
    g_autoptr(GZlibCompressor) packer = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_RAW, 9);
    g_autofree char *repacked = g_malloc(packed_bytes);
    gsize taken_bytes, repacked_bytes;
    if (g_converter_convert(G_CONVERTER(packer), renamed, unpacked_bytes, repacked,
                            packed_bytes - ZLIB_HEADER_BYTES, G_CONVERTER_INPUT_AT_END,
                            &taken_bytes, &repacked_bytes, NULL) == G_CONVERTER_FINISHED)
        overwrite(file, packed + ZLIB_HEADER_BYTES, repacked, repacked_bytes);
    return unpacked_bytes;
}

/* Since version 1.5, a PDF may keep its pages' dictionaries in compressed object streams. */
static void rename_boxes_in_streams(struct text *file) {
    size_t left_bytes = UNPACKED_MAX_BYTES;
    g_autofree char *space = g_try_malloc(left_bytes);
    const char *at = file->start;
    for (int i = 0; i < STREAMS_MAX && space && left_bytes &&
                    (at = find("/ObjStm", at, file->end)) && (at = find("stream", at, file->end));
         i++) {
        for (at += strlen("stream"); at < file->end && (*at == '\r' || *at == '\n');)
            at++;
        left_bytes -= rename_boxes_in_stream(file, at, space, left_bytes);
    }
}

GBytes *pdf_trim(const uint8_t *bytes, size_t size) {
    struct text file = {(const char *)bytes, (const char *)bytes + size, NULL};
    rename_boxes(&file);
    rename_boxes_in_streams(&file);
    return file.copy ? g_bytes_new_take(file.copy, size) : g_bytes_new_static(bytes, size);
}
