/* Records what the SD card and each stick last delivered. It is a key file in the current version's
 * folder, so that one rename commits both a delivery and the record of it. A source's name is
 * FROM_CARD, or the name of one stick. */
#pragma once

#include "store/version.h"

/* Returns an empty key file if the version has no sources file. */
GKeyFile *sources_read(const struct store *store, int number);
/* folder is a version's folder. */
bool sources_write(struct transaction *transaction, const char *folder, GKeyFile *sources,
                   struct error *err);

/* Digests by which a source is recognised. 0 stands for none, or for not known. */
struct fingerprint {
    uint64_t listing;  /* of the media's names and sizes */
    uint64_t bytes;    /* of the media's contents */
    uint64_t glance;   /* of the media's time stamps and samples */
    uint64_t settings; /* of the main settings */
};

struct fingerprint sources_fingerprint(GKeyFile *sources, const char *source);
void sources_set_fingerprint(GKeyFile *sources, const char *source, struct fingerprint print);

/* The text of the main settings that the source last brought, or NULL. The caller frees it. */
char *sources_settings(GKeyFile *sources, const char *source);
void sources_set_settings(GKeyFile *sources, const char *source, const char *text);
