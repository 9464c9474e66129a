/* What a face shows behind and beside its picture. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "base/screen.h"

/* Fills the face with a plain grey that suits the picture. With may_extend, it instead uses the
 * colour of the picture's border if that is plain, or else a blurred enlargement of the picture. */
void backing_fill(struct image face, GdkPixbuf *pixels, bool may_extend);

/* Whether the picture is a cut-out that reaches the edge of its file, and so would touch the edge
 * of the face. */
bool backing_lacks_margin(GdkPixbuf *pixels);
