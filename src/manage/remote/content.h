/* The paths in the content folder that requests may name. The caller frees each result. */
#pragma once

#include "remote/remote.h"
#include "remote/request.h"
#include "store/history.h"

char *content_folder(const struct remote *remote);

/* The settings file of a folder, which need not exist. inner is the folder's path from the top, or
 * empty for the main settings. NULL if it is a link that leads out of the content. */
char *content_settings(const struct remote *remote, const char *inner);

/* Where a file can be written, to be renamed into the content. */
const char *content_disk(const struct remote *remote);

/* The whole path of inner, which need not exist. If it is not one that a request may name, this
 * refuses and returns NULL. */
char *content_resolve_path(struct request *request, const char *inner, bool is_folder);
/* The same for the request's own path, which has to be there. */
char *content_resolve_existing(struct request *request, GFileTest kind);
/* The same for a folder, where no path stands for the top. */
char *content_resolve_folder(struct request *request);

/* Refuses if so many more files would put the content at top over its limit. */
bool content_allows_files(struct request *request, const char *top, int count);

/* The number that a request's path starts with, if ending is all that follows it. Otherwise 0. */
int content_number_in(const struct request *request, const char *ending);
