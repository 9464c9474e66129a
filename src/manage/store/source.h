/* Content that a version can be made from: the SD card's folder, a stick's folder, or a backup. */
#pragma once

#include "store/durable.h"
#include "store/sources.h"

enum source_role {
    ROLE_MEDIA,
    ROLE_FOLDER,
    ROLE_SETTINGS, /* the main settings, at the top */
    ROLE_RIVAL,    /* another file at the top that looks like settings */
};

struct source_file {
    char *path; /* from the top */
    enum source_role role;
    int64_t bytes;
    uint64_t stamp; /* a digest of its time stamps */
    /* Digests of a few parts of the file, and of the whole file. Each is 0 until it is known. */
    uint64_t sample, digest;
    bool is_new; /* the board is not known to have a file with these bytes */
    int place;   /* its index in a backup's zip */
};

/* The main settings that a source brings. */
struct incoming_settings {
    char *name;       /* for messages; NULL if there is no such file */
    GString *text;    /* NULL unless it is plain text */
    char *fault;      /* why they cannot be taken at all, or NULL */
    bool names_dates; /* a file that cannot be obeyed seems to name a first or a last day */
    uint64_t digest;  /* of the settings file and its rivals; 0 if there is none */
};

struct source {
    char *path;
    GArray *files; /* of struct source_file; each folder comes before what is in it */
    struct incoming_settings settings;
    struct backup *backup; /* NULL for a folder */
};

/* These read the main settings, and no media. A folder that is not there is empty. */
struct source *source_open_folder(const char *folder, struct error *err);
struct source *source_open_backup(const char *zip, struct error *err);
struct source *source_open_zip(const char *zip, struct error *err); /* see backup_open_any() */
void source_close(struct source *source);
typedef struct source source_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(source_handle, source_close)

#define SOURCE_FILE(source, index) (&g_array_index((source)->files, struct source_file, index))

/* Counts the files that could play. Text files do not count. */
guint source_count_media(const struct source *source);

/* Copies a file to a new path, or only reads it if the path to is NULL. It sets the file's digest.
 */
bool source_copy(struct source *source, struct source_file *file, const char *to,
                 const struct progress_listener *progress, struct error *err);

/* Sets the sample of a file in a folder. A file of up to SAMPLE_BYTES is sampled whole. */
#define SAMPLE_BYTES (3 * 4096)
bool source_sample(const struct source *source, struct source_file *file, struct error *err);

/* Reads the sample of every media file that has none yet. */
bool source_glance(struct source *source, struct error *err);
/* Reads every file that has no digest yet. */
bool source_read_all(struct source *source, struct error *err);

/* Uses only what has been read so far. The parts that are not known are 0. */
struct fingerprint source_fingerprint(const struct source *source);
