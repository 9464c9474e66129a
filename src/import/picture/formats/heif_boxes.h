/* Reads the boxes of a HEIC or AVIF file, for facts that libheif does not report. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

bool heif_boxes_are_cut_short(const uint8_t *bytes, size_t size);

/* Since iOS 18, a gain map or a depth map belongs to two pictures at once: the ordinary picture and
 * its HDR version. Before 1.18, libheif refuses such a file. Returns a copy without those
 * references, or NULL if the file has none. */
GBytes *heif_boxes_unshare(const uint8_t *bytes, size_t size);

bool heif_boxes_name_alpha(const uint8_t *bytes, size_t size);
