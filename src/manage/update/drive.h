/* Changes to the KMSPIN drive. FAT has no journal, and the owner's files are on the same drive.
 *
 * The danger is a directory entry that reaches the disk while its clusters are still marked as
 * free: another file would then get those clusters too. So a file's clusters are marked as used
 * before its entry names them, and as free only after its entry has gone. Nothing is renamed. A
 * power cut can then leave lost clusters and an unfinished file, and nothing worse. Folders rely on
 * the mount option dirsync for the same order.
 *
 * Paths are relative to the top of the drive. The drive is mounted read-only except from the first
 * change until drive_finish(). */
#pragma once

#include <glib.h>

#include "base/error.h"

#define SECTOR_BYTES 512

char *drive_path(const char *name);

/* Returns NULL if the file cannot be read. */
char *drive_read(const char *name);

/* Does nothing if the file has that text already. A file of one sector is replaced in one step. Any
 * other file is absent for a moment, and is never partly written. */
bool drive_put(const char *name, const char *text, struct error *err);

bool drive_copy(const char *from, const char *name, struct error *err);

/* Removes a file, or a folder with all that is in it. It need not exist. */
bool drive_remove(const char *name, struct error *err);

void drive_finish(void);
