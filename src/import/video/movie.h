/* A clip's container, read with libavformat: MP4, MOV, WebM, MKV, GIF or PNG. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "files/vfs.h"
#include "flat/clip.h"

struct movie {
    struct vfs_file *file; /* borrowed */
    int64_t offset;        /* in the file */
    AVIOContext *input;
    AVFormatContext *format;
    AVStream *video;
    bool is_animation;   /* it can be read only from its start */
    bool has_complained; /* the demuxer has logged an error */
    int64_t origin_ns;   /* the time stamp of the first frame */
    int64_t length_ns;
};

/* For av_log_set_callback(). It prints nothing. */
void movie_hear_log(void *source, int level, const char *format, va_list values);

/* Refuses a clip that is cut short or encrypted. The first packet is the next to be read. Call
 * movie_close() afterwards, even after a failure. */
bool movie_open(struct movie *movie, struct vfs_file *file, struct error *err);
void movie_close(struct movie *movie);

/* Goes to a key frame at or before a time of the clip. Only an animation goes to its start whatever
 * the time, and then movie->video and movie->format change. */
bool movie_seek(struct movie *movie, int64_t time_ns, struct error *err);

/* The time of the last key frame at or before a time of the clip, as far as the index tells. */
int64_t movie_key_frame_ns(const struct movie *movie, int64_t time_ns);

/* Converts a stream's time stamp to the time since the first frame. */
int64_t movie_time_ns(const struct movie *movie, const AVStream *stream, int64_t stamp);

/* Opens a decoder for one of the streams, or returns NULL. */
AVCodecContext *movie_open_decoder(const AVStream *stream, int threads, struct error *err);

/* Feeds the decoder until it gives a frame. Returns 0, AVERROR_EOF or another of FFmpeg's codes. */
int movie_decode(struct movie *movie, const AVStream *stream, AVCodecContext *decoder,
                 AVFrame *frame);

/* Explains one of FFmpeg's error codes. Returns false. */
bool movie_explain(int code, struct error *err);
