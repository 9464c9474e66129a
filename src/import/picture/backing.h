/* What a face shows behind and beside its picture. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "base/screen.h"

/* Fills the face with a plain grey that suits the picture. If it may extend the picture, it
 * continues its plain border instead, or else lays a blurred enlargement of it. */
void backing_fill(struct image face, GdkPixbuf *pixels, bool may_extend);

/* Whether it is a cut-out that reaches its file's edge, and would so reach the face's. */
bool backing_lacks_margin(GdkPixbuf *pixels);
