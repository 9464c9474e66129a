#include "video/sound_track.h"

#include <libswresample/swresample.h>
#include <stdlib.h>

#include "base/file.h"
#include "video/movie.h"
#include "video/sandbox.h"

#define PIECE_SAMPLES 4096
#define GAP_IGNORED_SAMPLES                                                                        \
    (SOUND_RATE / 100) /* some containers round time stamps to milliseconds */

struct track {
    struct movie movie;
    int index; /* of the stream */
    AVCodecContext *decoder;
    SwrContext *resampler;
    AVFrame *decoded, *resampled;
    int fd;
    int64_t written; /* the next sample's number, counted from the start of the first loop */
};

static void write_samples(struct track *track, const struct sample *samples, int64_t count) {
    if (count <= 0)
        return;
    if (!file_write_all(track->fd, samples, (size_t)count * sizeof *samples))
        sandbox_exit(0);
    track->written += count;
}

static void write_silence_until(struct track *track, int64_t end) {
    static const struct sample silence[PIECE_SAMPLES];
    while (track->written < end)
        write_samples(track, silence, MIN_OF(end - track->written, PIECE_SAMPLES));
}

static bool resample(struct track *track) {
    AVFrame *from = track->decoded, *to = track->resampled;
    av_frame_unref(to);
    if (from->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&from->ch_layout, from->ch_layout.nb_channels);
    to->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    to->sample_rate = SOUND_RATE;
    to->format = AV_SAMPLE_FMT_S16;
    if (swr_convert_frame(track->resampler, to, from) >= 0)
        return true;
    swr_close(track->resampler); /* the next frame sets it up again, for its own format */
    return false;
}

/* Each frame goes where its time stamp says. A damaged frame leaves a gap of silence. */
static void write_loop(struct track *track, int64_t first, int64_t end) {
    const AVStream *stream = track->movie.format->streams[track->index];
    int code = 0;
    while (track->written < end && (code >= 0 || code == AVERROR_INVALIDDATA)) {
        code = movie_decode(&track->movie, stream, track->decoder, track->decoded);
        int64_t stamp = track->decoded->best_effort_timestamp;
        if (code < 0 || stamp == AV_NOPTS_VALUE || !resample(track))
            continue;
        int64_t start = first + samples_in(movie_time_ns(&track->movie, stream, stamp));
        start = llabs(start - track->written) < GAP_IGNORED_SAMPLES ? track->written : start;
        write_silence_until(track, MIN_OF(start, end));
        int64_t passed = CLAMP_TO(track->written - start, 0, track->resampled->nb_samples);
        write_samples(track, (const struct sample *)(void *)track->resampled->data[0] + passed,
                      MIN_OF(track->resampled->nb_samples - passed, end - track->written));
    }
    write_silence_until(track, end);
}

static bool open_track(struct track *track, struct vfs_file *file, struct error *err) {
    if (!sandbox_enter(err) || !movie_open(&track->movie, file, err))
        return false;
    const AVFormatContext *format = track->movie.format;
    track->index = -1;
    for (int i = (int)format->nb_streams - 1; i >= 0; i--)
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            track->index = i;
    if (track->index < 0)
        return error_set(err, "it has no sound");
    track->resampler = swr_alloc();
    track->decoded = av_frame_alloc();
    track->resampled = av_frame_alloc();
    if (!track->resampler || !track->decoded || !track->resampled)
        return movie_explain(AVERROR(ENOMEM), err);
    return (track->decoder = movie_open_decoder(format->streams[track->index], 1, err));
}

static bool seek(struct track *track, int64_t time_ns) {
    avcodec_flush_buffers(track->decoder);
    track->movie.format->streams[track->index]->discard = AVDISCARD_DEFAULT;
    if (!movie_seek(&track->movie, time_ns, &(struct error){0}))
        return false;
    track->movie.format->streams[track->index]->discard = AVDISCARD_DEFAULT;
    return true;
}

void sound_track_decode(const void *job, int fd) {
    const struct sound_job *own = job;
    int64_t length_ns = own->order->traits.length_ns;
    struct track track = {.fd = fd, .written = samples_in(own->from_ns)};
    struct vfs_file file;
    struct error err = {0};
    bool ok = vfs_open(own->order->subject, own->order->root, &file, &err) &&
              open_track(&track, &file, &err);
    file_write_all(fd, &err, sizeof err);
    for (int64_t time_ns = own->from_ns; ok && seek(&track, time_ns % length_ns);) {
        time_ns -= time_ns % length_ns;
        write_loop(&track, samples_in(time_ns), samples_in(time_ns + length_ns));
        time_ns += length_ns;
    }
}
