/* What whole_frames.c has counted while it draws. */
#pragma once

#include <stdbool.h>

/* kernel.c. The first comes after the context, and the last ends the frame's line of output. */
void kernel_start(void);
void kernel_begin_frame(void);
void kernel_end_frame(void);

/* draws.c. The first comes before the context, and the second after it. Fragments can be counted
 * only on a driver that really draws. */
void draws_count_fragments(void);
void draws_start(void);
