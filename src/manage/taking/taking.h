/* The steps that deliveries from the SD card, a stick and a link share. name is the source's name,
 * as in store/sources.h. */
#pragma once

#include "store/history.h"
#include "store/source.h"

/* Settings that cannot be read always count as new, so that the owner is told each time. */
bool taking_has_new_settings(GKeyFile *sources, const char *name, const struct source *source);

/* Returns the present main settings with the source's changes, as settings_merge() does. On
 * success, the source's settings are recorded in sources as taken. other_stick is the name of the
 * previous stick, or NULL. */
char *taking_merge(const struct store *store, GKeyFile *sources, const char *name,
                   const struct source *source, const char *other_stick, struct error *err);

/* Makes the draft, which holds the source's pictures, the current version. If settings is NULL, the
 * present settings are kept. */
bool taking_commit(struct history *history, struct draft *draft, const char *name,
                   const struct source *source, const char *settings, GKeyFile *sources,
                   struct error *err);

/* Starts a version with the present pictures and these settings. */
bool taking_commit_settings(struct history *history, const char *name, const struct source *source,
                            const char *settings, GKeyFile *sources, struct error *err);

/* Saves the sources without starting a version. It writes nothing unless they have changed. */
bool taking_save_sources(struct history *history, GKeyFile *sources, struct error *err);
