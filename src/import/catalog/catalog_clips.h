/* Finds out how long clips are, from kmspin-video. The show needs that to plan its time. */
#pragma once

#include "catalog/clip_memo.h"
#include "files/result.h"
#include "picture/motion.h"

/* The helper is started when it is first needed. A zeroed struct is ready for use. */
struct clip_prober {
    GPid pid;
    int paths_fd, answers_fd;
    struct clip_memo memo;
};

/* Returns false for a clip that cannot be played. An animated picture for which no helper is
 * installed is no failure, and has a length of 0. */
bool catalog_clips_probe(struct clip_prober *prober, const char *root, const char *path,
                         enum motion motion, struct clip_facts *facts, struct error *err);
void catalog_clips_finish(struct clip_prober *prober);

/* Marks the catalog's last picture as a clip. */
void catalog_clips_record(struct result *result, enum motion motion, struct clip_facts facts);
