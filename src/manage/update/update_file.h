/* Reads an update from a stream. board/image/pack-update.sh writes the format: a header with the
 * manifest and its Ed25519 signature, and then the manifest's files, one after another. The
 * manifest is a release (see state.h) with a list of "files", each with its "name", its size in
 * "bytes" and its "sha256". Nothing is parsed before the signature has been checked.
 *
 * If the file itself is at fault, err->code is EBADMSG. If it ends too soon, it is ENODATA. */
#pragma once

#include "update/state.h"

#define SYSTEM_FILE "system.squashfs" /* all other files belong on the KMSPIN drive */

json_object *update_file_read_manifest(int fd, struct error *err);

/* Saves the files in the folder, and checks them as they are read back from the disk. */
bool update_file_unpack(int fd, json_object *manifest, const char *folder, struct error *err);
