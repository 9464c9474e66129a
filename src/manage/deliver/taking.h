/* What taking the card and taking a stick have in common. name is the source's, as in
 * store/sources.h. */
#pragma once

#include "store/history.h"
#include "store/source.h"

/* Settings that cannot be read always count as new, so that the owner is told each time. */
bool taking_has_new_settings(GKeyFile *sources, const char *name, const struct source *source);

/* The present main settings with the source's changes, as settings_merge() gives them. If that
 * works, sources notes them as taken. other_stick is the name of the stick before, or NULL. */
char *taking_merge(const struct store *store, GKeyFile *sources, const char *name,
                   const struct source *source, const char *other_stick, struct error *err);

/* Makes a draft with the source's pictures current. If settings is NULL, it gets the present ones.
 */
bool taking_commit(struct history *history, struct draft *draft, const char *name,
                   const struct source *source, const char *settings, GKeyFile *sources,
                   struct error *err);

/* Starts a version with the present pictures and these settings. */
bool taking_commit_settings(struct history *history, const char *name, const struct source *source,
                            const char *settings, GKeyFile *sources, struct error *err);

/* For when no version is started. It writes nothing unless they have changed. */
bool taking_save_sources(struct history *history, GKeyFile *sources, struct error *err);
