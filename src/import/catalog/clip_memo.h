/* What earlier listings of the same folder have found out about its clips. Without this memo, each
 * listing would start FFmpeg, and might unpack a whole clip from a zip to reach its index. */
#pragma once

#include <glib.h>

#include "flat/clip.h"

/* To start it, set path and leave the rest zero. The file is read when it is first needed. */
struct clip_memo {
    const char *path;    /* in the cache; NULL or empty for a memo that is not kept */
    GHashTable *entries; /* a set of struct entry */
    bool has_news;
    int64_t saved_at_ns;
};

/* The key covers the clip's path and digest. Returns NULL if the clip is not known. */
const struct clip_answer *clip_memo_find(struct clip_memo *memo, uint64_t key);
void clip_memo_add(struct clip_memo *memo, uint64_t key, const struct clip_answer *answer);

/* Saves the answers that this listing has used or added, and frees the memo. */
void clip_memo_finish(struct clip_memo *memo);
