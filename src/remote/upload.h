/* A file that is being put. It is written under a hidden name, synced, and then renamed. */
#pragma once

#include "remote/request.h"

#define UPLOAD_MAX_BYTES INT64_C(4000000000) /* so that a FAT drive can hold it too */

/* Any of these may refuse. bytes is 0 if the client has not said. */
void upload_begin(struct request *request, int64_t bytes);
void upload_add(struct request *request, const char *bytes, size_t size);
request_handler upload_finish;

/* Removes what is unfinished. It may be called at any time. */
void upload_end(struct request *request);
