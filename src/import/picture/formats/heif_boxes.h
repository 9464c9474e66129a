/* What libheif does not tell of a HEIC or AVIF file's boxes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

bool heif_boxes_are_cut_short(const uint8_t *bytes, size_t size);

/* Since iOS 18, a gain map or a depth map belongs to two pictures at once: the ordinary one and its
 * HDR form. Before 1.18, libheif refuses such a file. Returns a copy without those links, or NULL
 * if there are none. */
GBytes *heif_boxes_unshare(const uint8_t *bytes, size_t size);

bool heif_boxes_name_alpha(const uint8_t *bytes, size_t size);
