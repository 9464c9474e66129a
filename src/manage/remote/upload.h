/* The body of a request, received into a hidden file on the content's disk. */
#pragma once

#include "remote/request.h"
#include "store/dates_above.h"
#include "store/pool.h"

#define UPLOAD_MAX_BYTES INT64_C(4'000'000'000) /* so that a FAT drive can hold it too */

struct upload {
    char *path; /* of the hidden file */
    int fd;
    int64_t bytes, announced_bytes, checked_bytes, flushed_bytes;
    struct digest_stream *digest;
    bool is_backup;
    /* Where the file is to go, as the upload began. */
    bool had_folder;
    struct dates_above dates;
};

/* Any of these may refuse. bytes is 0 if the client has not said. */
void upload_begin_file(struct request *request, int64_t bytes);
void upload_begin_backup(struct request *request, int64_t bytes);
void upload_add(struct request *request, const char *bytes, size_t size);

/* Syncs the file, and offers it to the pool unless it is a backup. */
bool upload_complete(struct request *request);

/* Refuses unless so many more bytes can be kept. */
bool upload_check_space(struct request *request, int64_t bytes);

/* Refuses unless the request's file may take the name at path. */
bool upload_may_take_name(struct request *request, const char *path);

/* Removes the hidden file, if it is still there. It may be called at any time. */
void upload_end(struct request *request);

/* Of uploads that a power cut has stopped. */
void upload_remove_leftovers(const struct remote *remote);
