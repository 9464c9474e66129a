/* The paths in the content folder that requests may name. An "inner" path is relative to the
 * content folder, which is also called the top. The caller frees each char * result. */
#pragma once

#include "remote/remote.h"
#include "remote/request.h"
#include "store/history.h"

char *content_folder(const struct remote *remote);

/* The number of the version that is on screen. This takes no lock. */
int content_version(const struct remote *remote);

/* The folder of a path in the content, which is empty for the top. The caller frees it. */
char *content_folder_of(const char *inner);
/* The path of the file of that name in the same folder. The caller frees it. */
char *content_beside(const char *path, const char *name);

/* The settings file of a folder, which need not exist. An empty inner names the main settings.
 * Returns NULL if the file is a link that leads out of the content. */
char *content_settings(const struct remote *remote, const char *inner);

/* A folder on the content's file system, from which a new file can be renamed into the content. */
const char *content_disk(const struct remote *remote);

/* The absolute path of inner, which need not exist. If requests may not name that path, this
 * replies with an error and returns NULL. */
char *content_resolve_path(struct request *request, const char *inner, bool is_folder);

/* What the path in a request's URL has to name. */
enum target {
    TARGET_NONE, /* no content at all; it resolves to the content folder */
    TARGET_FILE,
    TARGET_FOLDER, /* an empty path names the content folder */
    TARGET_FILE_OR_FOLDER,
    TARGET_FILE_OR_SHOW, /* the same, but an empty path names the content folder */
    TARGET_NEW_FILE,     /* which need not exist */
    TARGET_NEW_FOLDER,   /* which need not exist */
};

/* As content_resolve_path(), for the path in the request's URL. */
char *content_resolve(struct request *request, enum target target);

/* Refuses if count more files would put the content at top over its limit. */
bool content_allows_files(struct request *request, const char *top, int count);

/* The number that a request's path starts with, if ending is all that follows it. Otherwise 0. */
int content_number_in(const struct request *request, const char *ending);
