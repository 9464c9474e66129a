/* A clip's converted copy. After a struct clip_copy_header come its frames, each a record and then
 * MPEG-2 data, which takes a fraction of the time of H.264 to decode. A file that ends anywhere is
 * good up to its last whole frame, so a conversion can go on from there after a power cut. */
#pragma once

#include "video/reader.h"
#include "video/yuv.h"

#define COPY_FRAME_MAX_BYTES (64 << 20)

struct copy_record {
    uint64_t checksum; /* of the rest of the record, and of the data */
    struct clip_news news;
    uint32_t data_bytes, is_key;
};

uint64_t copy_checksum(const struct copy_record *record, const void *data);

/* Reads the frames of a copy. It lasts as long as its process, and is read-only outside copy.c. */
struct copy {
    int fd;
    int64_t offset;            /* of the next record */
    struct copy_record record; /* the last that was read */
    AVPacket *packet;
    AVCodecContext *decoder;
    AVFrame *frame;
};

struct copy copy_open(int fd);

/* Names the order's clip in a header. The cache keeps a copy for as long as that clip is there. */
struct clip_copy_header copy_header_for(const struct clip_order *order, bool is_complete);

/* Reads and checks the next frame without decoding it. Returns false at the end or at damage. */
bool copy_pass(struct copy *copy);

/* These two are like reader_next() and reader_approach(). */
enum step copy_next(struct copy *copy, int64_t length_ns, struct error *err);
void copy_approach(struct copy *copy, int64_t time_ns);

/* Writes the current frame, if it has the size of to. */
bool copy_take_frame(const struct copy *copy, struct yuv to, struct error *err);
