#include "video/reader.h"

#include <libavutil/cpu.h>
#include <libavutil/mastering_display_metadata.h>
#include <math.h>

#include "files/limits.h"
#include "video/animated_webp.h"

#define THREADS_MAX 4
#define BYTES_PER_PIXEL 16 /* for the frames that a decoder usually keeps */
#define USUAL_PEAK_NITS 1000
#define PIXEL_ASPECT_MAX 16

/* No display shows a frame for less than this, so a slow-motion clip's other frames are dropped. */
#define SHORTEST_FRAME_NS (12 * NS_PER_MS)
/* Cameras often leave a broken frame at the very end of a recording. */
#define DAMAGE_IGNORED_NS (NS_PER_S / 4)

int reader_usual_threads(void) {
    return CLAMP_TO(av_cpu_count(), 1, THREADS_MAX);
}

/* ---- The headers ---- */

static const void *side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t size) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const AVPacketSideData *found = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
    return found && found->size >= size ? found->data : NULL;
#else
    size_t found_size = 0;
    const void *found = av_stream_get_side_data(stream, type, &found_size);
    return found_size >= size ? found : NULL;
#endif
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y), with y pointing down. */
static struct orientation orientation_of(const AVStream *video) {
    const int32_t *m = side_data(video, AV_PKT_DATA_DISPLAYMATRIX, sizeof(int32_t[9]));
    if (!m)
        return (struct orientation){0};
    return (struct orientation){(double)m[0] * m[4] < (double)m[1] * m[3],
                                (int)lround(atan2(m[1], m[0]) / M_PI_2) & 3};
}

/* HLG has no peak of its own, and is taken as a display of the usual peak shows it. */
static double peak_nits_of(const AVStream *video) {
    const AVContentLightMetadata *light =
        side_data(video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, sizeof *light);
    return light && light->MaxCLL && video->codecpar->color_trc == AVCOL_TRC_SMPTE2084
               ? light->MaxCLL
               : USUAL_PEAK_NITS;
}

static double pixel_aspect(AVRational ratio) {
    double aspect = ratio.num > 0 && ratio.den > 0 ? av_q2d(ratio) : 1;
    return CLAMP_TO(aspect, 1.0 / PIXEL_ASPECT_MAX, PIXEL_ASPECT_MAX);
}

static bool check_size(int64_t width_px, int64_t height_px, struct error *err) {
    if (width_px * height_px > CLIP_PIXELS_MAX)
        return error_set(err, "%dx%d is over the limit for a clip, which is 8K; export it smaller",
                         (int)width_px, (int)height_px);
    return limits_allow_picture(width_px, height_px, BYTES_PER_PIXEL, err);
}

static bool open_movie(struct reader *reader, struct vfs_file *file, struct error *err) {
    struct movie *movie = &reader->movie;
    if (!movie_open(movie, file, err))
        return false;
    AVStream *video = movie->video;
    if (!check_size(video->codecpar->width, video->codecpar->height, err))
        return false;
    reader->orientation = orientation_of(video);
    reader->peak_nits = peak_nits_of(video);
    for (unsigned i = 0; i < movie->format->nb_streams; i++)
        reader->has_sound |= movie->format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    int sides_px[] = {
        (int)lround(video->codecpar->width *
                    pixel_aspect(av_guess_sample_aspect_ratio(movie->format, video, NULL))),
        video->codecpar->height};
    int turns = reader->orientation.quarter_turns;
    reader->facts =
        (struct clip_facts){movie->length_ns, sides_px[turns % 2], sides_px[1 - turns % 2]};
    return true;
}

bool reader_open(struct reader *reader, struct vfs_file *file, struct error *err) {
    *reader = (struct reader){0};
    struct clip_facts *facts = &reader->facts;
    if (animated_webp_recognises(file) ? !(reader->webp = animated_webp_open(file, facts, err)) ||
                                             !check_size(facts->width_px, facts->height_px, err)
                                       : !open_movie(reader, file, err))
        return false;
    if (facts->length_ns > CLIP_LENGTH_MAX_NS)
        return error_set(err, "it is over the limit of %d hours for a clip; cut it into parts",
                         CLIP_LENGTH_MAX_HOURS);
    return facts->length_ns >= CLIP_LENGTH_MIN_NS ||
           error_set(err, "it has only one frame; save that frame as PNG or JPEG");
}

/* ---- The frames ---- */

bool reader_start(struct reader *reader, int threads, struct error *err) {
    reader->frame = av_frame_alloc();
    reader->ahead = av_frame_alloc();
    if (!reader->frame || !reader->ahead)
        return limits_no_memory(err);
    return reader->webp ||
           (reader->decoder = movie_open_decoder(reader->movie.video, threads, err));
}

/* What the bitstream leaves open, the container may say. */
static void complete_tags(const struct movie *movie, AVFrame *frame) {
    const AVCodecParameters *stated = movie->video->codecpar;
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(movie->format, movie->video, frame);
    if (frame->colorspace == AVCOL_SPC_UNSPECIFIED)
        frame->colorspace = stated->color_space;
    if (frame->color_range == AVCOL_RANGE_UNSPECIFIED)
        frame->color_range = stated->color_range;
    if (frame->color_primaries == AVCOL_PRI_UNSPECIFIED)
        frame->color_primaries = stated->color_primaries;
    if (frame->color_trc == AVCOL_TRC_UNSPECIFIED)
        frame->color_trc = stated->color_trc;
}

static int decode(struct reader *reader, AVFrame *frame) {
    av_frame_unref(frame);
    struct movie *movie = &reader->movie;
    int code = reader->webp ? animated_webp_decode(reader->webp, frame)
                            : movie_decode(movie, movie->video, reader->decoder, frame);
    if (code < 0)
        return code;
    int64_t stamp = frame->best_effort_timestamp;
    if (frame->decode_error_flags || stamp == AV_NOPTS_VALUE)
        return AVERROR_INVALIDDATA;
    reader->decoded_ns = reader->webp ? stamp : movie_time_ns(movie, movie->video, stamp);
    if (!reader->webp)
        complete_tags(movie, frame);
    return 0;
}

static bool report_damage(const struct reader *reader, int code, struct error *err) {
    int second = (int)(MAX_OF(reader->decoded_ns, 0) / NS_PER_S);
    if (code == AVERROR(ENOMEM) || code == AVERROR(ESTALE))
        return movie_explain(code, err);
    return error_set(err, "the clip is damaged at about %d:%02d; copy or export it again",
                     second / 60, second % 60);
}

/* Decodes up to the first frame that begins at from_ns or later. */
static bool look_ahead(struct reader *reader, int64_t from_ns, struct error *err) {
    int code;
    while ((code = decode(reader, reader->ahead)) >= 0 && reader->decoded_ns < from_ns)
        continue;
    int64_t length_ns = reader->facts.length_ns;
    reader->has_ahead = code >= 0 && reader->decoded_ns < length_ns;
    reader->end_ns = reader->has_ahead ? MAX_OF(reader->decoded_ns, 0) : length_ns;
    bool is_harmless = reader->is_primed &&
                       (code == AVERROR_EOF || reader->decoded_ns >= length_ns - DAMAGE_IGNORED_NS);
    reader->is_primed = true;
    return code >= 0 || is_harmless || report_damage(reader, code, err);
}

static bool prime_at_start(struct reader *reader, struct error *err) {
    bool ok = look_ahead(reader, INT64_MIN, err) &&
              (reader->has_ahead || report_damage(reader, AVERROR_INVALIDDATA, err));
    reader->end_ns = 0;
    return ok;
}

enum step reader_next(struct reader *reader, struct error *err) {
    if (!reader->is_primed && !prime_at_start(reader, err))
        return STEP_FAILED;
    if (!reader->has_ahead)
        return STEP_END;
    av_frame_unref(reader->frame);
    av_frame_move_ref(reader->frame, reader->ahead);
    reader->start_ns = reader->end_ns;
    return look_ahead(reader, reader->start_ns + SHORTEST_FRAME_NS, err) ? STEP_FRAME : STEP_FAILED;
}

static bool seek(struct reader *reader, int64_t time_ns, struct error *err) {
    reader->is_primed = false;
    reader->decoded_ns = reader->end_ns = 0;
    if (reader->webp) {
        animated_webp_rewind(reader->webp);
        return true;
    }
    if (!movie_seek(&reader->movie, time_ns, err))
        return false;
    if (!reader->movie.is_animation) {
        avcodec_flush_buffers(reader->decoder);
        return true;
    }
    avcodec_free_context(&reader->decoder); /* a flush would leave the last frame on its canvas */
    return (reader->decoder = movie_open_decoder(reader->movie.video, 1, err));
}

bool reader_approach(struct reader *reader, int64_t time_ns, struct error *err) {
    int64_t key_ns = reader->webp ? 0 : movie_key_frame_ns(&reader->movie, time_ns);
    if (time_ns >= reader->end_ns && key_ns <= reader->end_ns)
        return true;
    /* A seek may end on a frame that is too late, or that needs frames from before it. */
    for (int64_t early_ns = 0; key_ns > 0 && early_ns < time_ns; early_ns = 2 * early_ns + NS_PER_S)
        if (seek(reader, time_ns - early_ns, err) && look_ahead(reader, INT64_MIN, err) &&
            reader->end_ns <= time_ns)
            return true;
    return seek(reader, 0, err);
}

double reader_aspect(const struct reader *reader) {
    const AVFrame *frame = reader->frame;
    double aspect = frame->width * pixel_aspect(frame->sample_aspect_ratio) / frame->height;
    return reader->orientation.quarter_turns % 2 ? 1 / aspect : aspect;
}
