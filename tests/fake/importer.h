/* A content folder, and an importer for it that can be slow, fail or be killed. The folder is
 * "card", with one level of folders below it. Every version of every file has its own number, which
 * the asset that is made from it carries. */
#pragma once

#include "assets/library.h"

#define FAKE_FILES_MAX 128

struct fake_file {
    char path[32]; /* empty for a free place */
    char text[96]; /* of a kmspin.conf or caption.txt; or a picture's caption, if it starts "of " */
    uint32_t number;
    enum {
        FILE_WHOLE,
        FILE_CUT_SHORT, /* which a listing notices */
        FILE_DAMAGED,   /* which only decoding does */
    } state;
    int64_t import_ns; /* 0 for the importer's usual */
    int kills;         /* so many more imports of it end with the helper killed */
    bool is_too_big;   /* for the GPU */
    int imports;       /* how often one has been started */
};

struct fake_importer {
    struct fake_file files[FAKE_FILES_MAX];
    uint32_t last_number;
    int64_t now_ns, import_ns, listing_ns;
    bool is_out_of_memory; /* every import fails, and listings too if the next is set */
    bool cannot_list;
    int upload_steps;
    size_t asset_bytes;             /* that a file's asset claims to have; 0 for its own few */
    bool is_on_gpu[FAKE_FILES_MAX]; /* by number */

    struct import_job *jobs;
    int imports; /* started so far */
};

struct importer fake_importer(struct fake_importer *fake);
struct uploader fake_uploader(struct fake_importer *fake);

/* When the next job ends. */
int64_t fake_importer_wake_ns(const struct fake_importer *fake);

/* Kills every helper that is running. */
void fake_importer_kill(struct fake_importer *fake);

/* Makes a new, whole version of a file. fake_file_find() gives NULL for one that is not there. */
struct fake_file *fake_file_write(struct fake_importer *fake, const char *path, const char *text);
struct fake_file *fake_file_find(struct fake_importer *fake, const char *path);

/* The number that a picture carries, or 0 for the built-in one. A text's is that of its words. */
uint32_t fake_picture_number(const struct picture *picture);
uint32_t fake_model_number(const struct model *model);
uint32_t fake_text_number(const char *text);
