/* The real importer. Each job gets a thread, which checks the cache against the files' bytes, runs
 * the helper if need be, and checks its result. So the frame's thread never reads an owner's file.
 */
#pragma once

#include "assets/importer.h"
#include "loader/watch.h"

/* With a watch, which is borrowed, each folder is watched before it is listed. It may be NULL. */
struct workers *workers_create(struct watch *watch);

/* Every job must have been finished or cancelled. Waits for the threads. */
void workers_destroy(struct workers *workers);

struct importer workers_importer(struct workers *workers);

/* Readable when a job has ended. Call workers_read() then, and before running the library. */
int workers_fd(const struct workers *workers);
void workers_read(struct workers *workers);
