/* Reading the zip that Download everything makes. It holds a folder named kmspin, as a card does.
 */
#pragma once

#include "store/durable.h"

/* Beside that folder, if the kmspin.conf in it is the top folder's own and not the main settings.
 */
#define BACKUP_MAIN_SETTINGS "kmspin-main.conf"

struct backup_member {
    char *path; /* from the kmspin folder */
    int64_t bytes;
    bool is_folder;
    int place;
};

/* Reads only the zip's directory. A zip that is no backup, or is damaged, gives the code EBADMSG.
 */
struct backup *backup_open(const char *path, struct error *err);
void backup_close(struct backup *backup);

/* Of struct backup_member. Each folder comes before what is in it. Litter, links and set-up files
 * are left out. */
const GArray *backup_members(const struct backup *backup);

/* The place of BACKUP_MAIN_SETTINGS, or -1. */
int backup_main_settings(const struct backup *backup);

/* Sets the stream's read and context for one member. Going back to an earlier place is slow. */
bool backup_seek(struct backup *backup, int place, struct byte_stream *stream, struct error *err);
GString *backup_read_text(struct backup *backup, int place, size_t max_bytes, struct error *err);

/* Of the zip's directory, which has each member's checksum. */
uint64_t backup_digest(const struct backup *backup);
