/* The body of a request, received into a hidden file on the content's disk. */
#pragma once

#include "remote/request.h"
#include "store/dates_above.h"
#include "store/pool.h"

#define UPLOAD_MAX_BYTES INT64_C(4'000'000'000) /* so that a FAT drive can hold it too */

struct upload {
    const struct store *store;
    char *path; /* of the hidden file */
    int fd;
    int64_t bytes, announced_bytes, checked_bytes, flushed_bytes;
    struct digest_stream *digest;
    bool is_backup;
    /* Whether the file's folder existed when the upload began, and its dates at that time. */
    bool had_folder;
    struct dates_above dates;
};

/* Any of these may reply with an error. bytes is the Content-Length, or 0 if there is none. */
void upload_begin_file(struct request *request, int64_t bytes);
void upload_begin_backup(struct request *request, int64_t bytes);
void upload_add(struct request *request, const char *bytes, size_t size);

/* Syncs the file, and offers it to the pool unless it is a backup. */
bool upload_complete(struct request *request);

/* Refuses unless the disk can keep this many more bytes. */
bool upload_check_space(struct request *request, int64_t bytes);

/* Refuses unless the request's file may take the name at path. */
bool upload_may_take_name(struct request *request, const char *path);

/* Removes the hidden file, if it is still there. It may be called at any time. */
void upload_end(struct request *request);
void upload_discard(struct upload *upload); /* accepts NULL */

/* Removes the hidden files of uploads that a power cut interrupted. */
void upload_remove_leftovers(const struct remote *remote);
