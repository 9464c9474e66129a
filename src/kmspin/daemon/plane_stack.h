/* Describes a draw list as a plane_stack. Pure. */
#pragma once

#include "base/screen.h"
#include "scene/draw_list.h"

/* Returns false unless the list is a full-screen clip at rest, with nothing in motion behind it or
 * in front of it, and with frames that need not be turned. */
bool plane_stack_from(const struct draw_list *list, const struct viewport *viewport,
                      struct plane_stack *stack);
