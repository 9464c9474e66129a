#include "picture/formats/pdf_trim.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

#define NAME_BYTES 8
#define PAGE_WITHIN_BYTES 16384 /* how far the rest of a page's dictionary is looked for */
#define BOXES_MAX 2000

static const char crop_name[] = "/CropBox";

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

/* Finds a name in the object that contains the byte at. */
static const char *find_in_object(const char *name, const char *file, const char *at,
                                  const char *end) {
    const char *from = at - MIN_OF((size_t)(at - file), PAGE_WITHIN_BYTES);
    end = at + MIN_OF((size_t)(end - at), PAGE_WITHIN_BYTES);
    for (const char *mark; (mark = memmem(from, (size_t)(at - from), "endobj", 6));)
        from = mark + 6;
    const char *object_end = memmem(at, (size_t)(end - at), "endobj", 6);
    return memmem(from, (size_t)((object_end ? object_end : end) - from), name, strlen(name));
}

GBytes *pdf_trim(const uint8_t *bytes, size_t size) {
    const char *file = (const char *)bytes, *end = file + size, *trim = file;
    char *copy = NULL;
    for (int i = 0;
         i < BOXES_MAX && (trim = memmem(trim, (size_t)(end - trim), "/TrimBox", NAME_BYTES));
         i++, trim += NAME_BYTES) {
        const char *crop = find_in_object(crop_name, file, trim, end);
        if (area_after(trim, end) >= (crop ? area_after(crop, end) : INFINITY))
            continue; /* someone has since cropped the page further */
        if (!copy && (copy = g_try_malloc(size)))
            memcpy(copy, file, size);
        if (!copy)
            break;
        for (int letter = 0; letter < NAME_BYTES; letter++)
            copy[trim - file + letter] = crop_name[letter];
        if (crop)
            copy[crop + 1 - file] = 'X';
    }
    return copy ? g_bytes_new_take(copy, size) : g_bytes_new_static(bytes, size);
}
