/* Recognises the formats that do not start with fixed bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PDF_MARK_WITHIN_BYTES 1024 /* from the file's start or end, as Acrobat requires */

bool tga_recognises(const uint8_t *head, size_t size);
bool pdf_recognises(const uint8_t *head, size_t size);

/* Judges by a file's first bytes. If a long XML comment fills them, the file is assumed to be an
 * SVG. */
bool svg_recognises(const uint8_t *head, size_t size);
