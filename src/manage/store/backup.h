/* Reads the zip that the page's "Download everything" makes. Like an SD card, the zip has a folder
 * named kmspin. */
#pragma once

#include "store/durable.h"

/* If the main settings were kept outside the content, they lie beside the kmspin folder under this
 * name. A kmspin.conf in that folder then applies only to the folder. */
#define BACKUP_MAIN_SETTINGS "kmspin-main.conf"

struct backup_member {
    char *path; /* from the kmspin folder */
    int64_t bytes;
    bool is_folder;
    int place; /* its index in the zip */
};

/* Reads only the zip's directory. If the zip is damaged or is not a backup, err->code is EBADMSG.
 */
struct backup *backup_open(const char *path, struct error *err);
/* The same, for any zip. If it has no kmspin folder, its only folder or else its top takes that
 * folder's place. */
struct backup *backup_open_any(const char *path, struct error *err);
void backup_close(struct backup *backup);

/* An array of struct backup_member. Each folder comes before what is in it. Litter, links and
 * set-up files are left out. */
const GArray *backup_members(const struct backup *backup);

/* The place of BACKUP_MAIN_SETTINGS, or -1. */
int backup_main_settings(const struct backup *backup);

/* Sets the stream's read and context for one member. Going back to an earlier place is slow. */
bool backup_seek(struct backup *backup, int place, struct byte_stream *stream, struct error *err);
GString *backup_read_text(struct backup *backup, int place, size_t max_bytes, struct error *err);

/* A digest of the zip's directory. It covers the files too, as the directory has their checksums.
 */
uint64_t backup_digest(const struct backup *backup);
