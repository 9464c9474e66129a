/* The form in which a full cache keeps an opaque picture: its header, and then its first level as a
 * JPEG if it is a photo, or else as a PNG. */
#pragma once

#include "files/cache_entry.h"

repack_fn picture_pack, picture_unpack;
