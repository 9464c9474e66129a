/* The face's own colour, which shows through transparency and beside a picture that is not square.
 */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdint.h>

/* As 0xRRGGBB. */
uint32_t backing_color(GdkPixbuf *pixels);
