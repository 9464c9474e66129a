/* The part of the backdrop that need not be drawn, because a face lies over it. */
#pragma once

#include "scene/draw_list.h"

/* The largest rectangle that lies within one face. It is empty if there is none. */
struct pixel_box hidden_box(const struct draw_list *list);
