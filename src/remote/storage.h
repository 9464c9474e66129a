/* Room for uploads. What has been deleted gives way first, and then the show before. */
#pragma once

#include "remote/request.h"

/* If there is none, this refuses. */
bool storage_make_room(struct request *request, int64_t bytes);
