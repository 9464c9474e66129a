/* What was last taken from the card and from each stick. It is a key file in the current version's
 * folder, so that one rename commits a delivery together with the knowledge that it has been taken.
 * A source is FROM_CARD, or the name of one stick. */
#pragma once

#include "store/version.h"

/* It is empty if the version has none. */
GKeyFile *sources_read(const struct store *store, int number);
/* Into a version's folder. */
bool sources_write(struct transaction *transaction, const char *folder, GKeyFile *sources,
                   struct error *err);

/* 0 stands for none, or for not known. */
struct fingerprint {
    uint64_t listing;  /* of the media's names and sizes */
    uint64_t bytes;    /* of what is in them */
    uint64_t glance;   /* of their times, and of a few samples from each */
    uint64_t settings; /* of the main settings */
};

struct fingerprint sources_fingerprint(GKeyFile *sources, const char *source);
void sources_set_fingerprint(GKeyFile *sources, const char *source, struct fingerprint print);

/* The text of its main settings, or NULL. The caller frees it. */
char *sources_settings(GKeyFile *sources, const char *source);
void sources_set_settings(GKeyFile *sources, const char *source, const char *text);
