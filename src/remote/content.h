/* The content folder, as requests read and change it. */
#pragma once

#include "remote/remote.h"
#include "remote/request.h"
#include "store/deliveries.h"

/* The caller frees these. */
char *content_folder(const struct remote *remote);
/* The file of that name, however it was typed; or else where it would go. */
char *content_find_typed(const char *folder, const char *wanted);
/* inner is a folder's path from the top, or empty for the main settings. */
char *content_settings(const struct remote *remote, const char *inner);

/* Where a file can be written, to be renamed into the content. */
const char *content_disk(const struct remote *remote);

/* The whole path of the request's, which need not exist. If it is not one that a request may name,
 * this refuses and returns NULL. */
char *content_resolve(struct request *request);
/* The same, for what has to be there. */
char *content_resolve_existing(struct request *request, GFileTest kind);
/* The same for a folder, where no path stands for the top. */
char *content_resolve_folder(struct request *request);

struct change {
    struct remote *remote;
    struct deliveries *deliveries;
};

/* One at a time. A show that came by card or stick is copied first. On failure it replies, and
 * returns NULL. */
struct change *change_begin(struct request *request);
void change_end(struct change *change);
typedef struct change change_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(change_handle, change_end)

/* Of uploads that a power cut has stopped. */
void content_remove_leftovers(const struct remote *remote);
