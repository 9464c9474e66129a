/* What a face shows behind and beside its picture. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "base/screen.h"

/* Fills the face with a plain grey that suits the picture. With may_extend, it instead uses the
 * colour of the picture's border if that is plain, or else a blurred enlargement of the picture. */
void backing_fill(struct image face, GdkPixbuf *pixels, bool may_extend);

/* The plain grey that suits the picture, as 0xRRGGBB. */
uint32_t backing_color(GdkPixbuf *pixels);

/* Makes the pixels opaque, by putting that grey behind them. */
void backing_flatten(GdkPixbuf *pixels);

/* Finds the range of brightness of the backgrounds on which over a quarter of a cut-out's outline
 * is hard to see. Both ends are 0 if there is no such background. */
void backing_find_lost_range(GdkPixbuf *pixels, uint8_t *from, uint8_t *to);

/* Whether the picture is a cut-out that reaches the edge of its file, and so would touch the edge
 * of the face. */
bool backing_lacks_margin(GdkPixbuf *pixels);
