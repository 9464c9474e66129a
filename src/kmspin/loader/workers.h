/* The implementation of struct importer. Each job gets a thread, which checks the cache against
 * the files' bytes, runs the helper if necessary, and checks the helper's result. The thread that
 * draws frames therefore never reads an owner's file. */
#pragma once

#include "assets/importer.h"
#include "loader/watch.h"

/* watch is borrowed, and may be NULL. With a watch, each folder is watched before it is
 * listed. */
struct workers *workers_create(struct watch *watch);

/* Every job must have been finished or cancelled. Waits for the threads. */
void workers_destroy(struct workers *workers);

struct importer workers_importer(struct workers *workers);

/* The descriptor becomes readable when a job has ended. Then call workers_read(), before
 * library_run(). */
int workers_fd(const struct workers *workers);
void workers_read(struct workers *workers);
