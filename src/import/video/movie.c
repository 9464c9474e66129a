#include "video/movie.h"

#include <libavutil/avstring.h>
#include <string.h>

#include "content/file_kinds.h"
#include "files/limits.h"

#define BUFFER_BYTES 65536
#define REORDERED_MAX 8 /* so many frames may be stored before the first frame to be shown */
#define MISSING_END_NS (NS_PER_S / 2)

#define FORMATS "mov,matroska,gif,apng"
#define CODECS "h264,hevc,vp9,av1,vp8,mpeg4,mpeg2video,h263,mjpeg,prores,gif,apng"
#define SOUND_CODECS                                                                               \
    "aac,opus,vorbis,mp3,ac3,eac3,flac,alac,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be"

#define ENCRYPTED "the clip is encrypted (copy-protected); use a copy that is not"

static const AVRational nanosecond = {1, NS_PER_S};

bool movie_explain(int code, struct error *err) {
    if (code == AVERROR(ENOMEM))
        return limits_no_memory(err);
    return code == AVERROR(ESTALE)
               ? error_temporary(err, "cannot read it at the moment")
               : error_set(err, "the clip is damaged or cut short; copy it again");
}

/* ---- The file ---- */

static int read_bytes(void *context, uint8_t *bytes, int size) {
    struct movie *movie = context;
    int got = (int)vfs_read_at(movie->file, movie->offset, bytes, (size_t)size);
    movie->offset += MAX_OF(got, 0);
    /* FFmpeg's demuxers use EIO for damage, so a failure of the disk gets another code. */
    return got > 0 ? got : got == 0 ? AVERROR_EOF : AVERROR(ESTALE);
}

static int64_t seek_bytes(void *context, int64_t offset, int whence) {
    struct movie *movie = context;
    if (whence == AVSEEK_SIZE)
        return movie->file->size;
    return whence == SEEK_SET && offset >= 0 ? movie->offset = offset : AVERROR(EINVAL);
}

/* When a Matroska file ends inside a block, its demuxer says so only in the log, and then reports
 * an ordinary end. */
void movie_hear_log(void *source, int level, const char *, va_list) {
    const AVFormatContext *format = source;
    if (level <= AV_LOG_ERROR && format && format->av_class == avformat_get_class() &&
        format->opaque)
        ((struct movie *)format->opaque)->has_complained = true;
}

void movie_close(struct movie *movie) {
    avformat_close_input(&movie->format);
    if (movie->input)
        av_free(movie->input->buffer);
    avio_context_free(&movie->input);
}

static bool is_format(const struct movie *movie, const char *names) {
    return av_match_list(movie->format->iformat->name, names, ',') > 0;
}

/* Only the video is read, until a caller asks for another stream. */
static bool choose_video(struct movie *movie, struct error *err) {
    movie->video = NULL;
    for (unsigned i = 0; i < movie->format->nb_streams; i++) {
        AVStream *stream = movie->format->streams[i];
        if (!movie->video && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            movie->video = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    if (!movie->video)
        error_set(err, "it has no picture; take it out of the folder");
    return movie->video;
}

static bool open_container(struct movie *movie, struct error *err) {
    movie_close(movie);
    movie->offset = 0;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    movie->input =
        buffer ? avio_alloc_context(buffer, BUFFER_BYTES, 0, movie, read_bytes, NULL, seek_bytes)
               : NULL;
    if (!movie->input || !(movie->format = avformat_alloc_context()))
        return limits_no_memory(err);
    const AVInputFormat *kind = NULL;
    int code = av_probe_input_buffer(movie->input, &kind, "", NULL, 0, 0);
    if (code == AVERROR_INVALIDDATA)
        return error_set(err,
                         "it is not a video, or its start is damaged; check that it plays on a "
                         "computer, and copy it again");
    if (code < 0)
        return movie_explain(code, err);
    if (av_match_list(kind->name, FORMATS, ',') <= 0)
        return error_set(err, OTHER_VIDEO_FORMAT);
    movie->format->pb = movie->input;
    movie->format->opaque = movie;
    if ((code = avformat_open_input(&movie->format, "", kind, NULL)) < 0)
        return movie_explain(code, err);
    movie->is_animation = is_format(movie, "gif,apng");
    return choose_video(movie, err);
}

/* ---- What it holds ---- */

static bool check_codec(const AVStream *video, struct error *err) {
    const AVCodecParameters *codec = video->codecpar;
    if (av_dict_get(video->metadata, "enc_key_id", NULL, 0) ||
        codec->codec_tag == MKTAG('d', 'r', 'm', 'i') ||
        codec->codec_tag == MKTAG('e', 'n', 'c', 'v'))
        return error_set(err, ENCRYPTED);
    /* This kind of Dolby Vision has colours that only Dolby's own decoder gets right. */
    bool is_dolby = codec->codec_tag == MKTAG('d', 'v', 'h', 'e') ||
                    codec->codec_tag == MKTAG('d', 'v', 'h', '1');
    const char *name = is_dolby ? "Dolby Vision profile 5" : avcodec_get_name(codec->codec_id);
    return av_match_name(name, CODECS) ||
           error_set(
               err,
               "its video codec (%s) is not one that kmspin reads; export it as MP4 with H.264",
               codec->codec_id ? name : "unknown");
}

/* The time stamps of some of the video's packets. */
struct span {
    int64_t first, last, end;
    int count;
    int64_t others_end_ns; /* of the other streams */
};

static void add_packet(const struct movie *movie, const AVPacket *packet, struct span *span) {
    if (packet->pts == AV_NOPTS_VALUE || packet->flags & AV_PKT_FLAG_DISCARD)
        return;
    int64_t end = av_sat_add64(packet->pts, packet->duration);
    if (packet->stream_index != movie->video->index) {
        end =
            av_rescale_q(end, movie->format->streams[packet->stream_index]->time_base, nanosecond);
        span->others_end_ns = MAX_OF(span->others_end_ns, end);
        return;
    }
    span->first = span->count ? MIN_OF(span->first, packet->pts) : packet->pts;
    span->last = span->count ? MAX_OF(span->last, packet->pts) : packet->pts;
    span->end = span->count ? MAX_OF(span->end, end) : end;
    span->count++;
}

static bool read_span(struct movie *movie, int most, struct span *span, struct error *err) {
    AVPacket *packet = av_packet_alloc();
    int code = packet ? 0 : AVERROR(ENOMEM);
    bool is_encrypted = false;
    while (code >= 0 && !is_encrypted && span->count < most &&
           (code = av_read_frame(movie->format, packet)) >= 0) {
        is_encrypted = av_packet_get_side_data(packet, AV_PKT_DATA_ENCRYPTION_INFO, NULL);
        add_packet(movie, packet, span);
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    if (is_encrypted)
        return error_set(err, ENCRYPTED);
    return (span->count > 0 && (code >= 0 || code == AVERROR_EOF)) || movie_explain(code, err);
}

/* MP4 and MOV list every frame in their headers. */
static bool measure_by_index(struct movie *movie, struct error *err) {
    for (int i = 0; i < avformat_index_get_entries_count(movie->video); i++) {
        const AVIndexEntry *entry = avformat_index_get_entry(movie->video, i);
        if (entry->pos > movie->file->size - entry->size)
            return error_set(err, CUT_SHORT);
    }
    movie->length_ns = av_rescale_q(movie->video->duration, movie->video->time_base, nanosecond);
    return true;
}

/* The length that Matroska states is that of its longest stream, and a browser's recording states
 * none. So the last packets are read. */
static bool measure_by_packets(struct movie *movie, struct span span, struct error *err) {
    AVFormatContext *format = movie->format;
    bool has_duration = !movie->is_animation && format->duration > 0;
    for (unsigned i = 0; i < format->nb_streams; i++)
        format->streams[i]->discard = AVDISCARD_DEFAULT;
    struct span tail = span;
    if (has_duration && av_seek_frame(format, -1, format->duration, AVSEEK_FLAG_BACKWARD) >= 0)
        tail = (struct span){0};
    if (!read_span(movie, INT_MAX, &tail, err) || !choose_video(movie, err))
        return false;
    struct span usual = tail.count > 1 ? tail : span;
    double last_ticks = ((double)usual.last - (double)usual.first) / MAX_OF(usual.count - 1, 1);
    double end_ticks = tail.end > tail.last ? (double)tail.end : (double)tail.last + last_ticks;
    double end_ns = end_ticks * av_q2d(movie->video->time_base) * NS_PER_S;
    bool ends_early = has_duration ? fmax(end_ns, (double)tail.others_end_ns) + MISSING_END_NS <
                                         (double)format->duration * NS_PER_US
                                   : is_format(movie, "matroska") && movie->has_complained;
    if (ends_early)
        return error_set(err, CUT_SHORT);
    movie->length_ns = llround(CLAMP_TO(end_ns - (double)movie->origin_ns, 0, 1e18));
    return true;
}

bool movie_open(struct movie *movie, struct vfs_file *file, struct error *err) {
    *movie = (struct movie){.file = file};
    struct span start = {0};
    if (!open_container(movie, err) || !check_codec(movie->video, err) ||
        !read_span(movie, REORDERED_MAX, &start, err))
        return false;
    movie->origin_ns = av_rescale_q(start.first, movie->video->time_base, nanosecond);
    bool is_indexed = is_format(movie, "mov") && movie->video->duration > 0;
    return (is_indexed ? measure_by_index(movie, err) : measure_by_packets(movie, start, err)) &&
           movie_seek(movie, 0, err);
}

/* ---- Time ---- */

int64_t movie_time_ns(const struct movie *movie, const AVStream *stream, int64_t stamp) {
    int64_t time_ns =
        av_sat_sub64(av_rescale_q(stamp, stream->time_base, nanosecond), movie->origin_ns);
    return CLAMP_TO(time_ns, -CLIP_LENGTH_MAX_NS, 2 * CLIP_LENGTH_MAX_NS);
}

static int64_t stamp_at(const struct movie *movie, int64_t time_ns) {
    return av_rescale_q(av_sat_add64(movie->origin_ns, time_ns), nanosecond,
                        movie->video->time_base);
}

/* The index of an MP4 goes by decoding times, which can lie before the first frame's time stamp. */
bool movie_seek(struct movie *movie, int64_t time_ns, struct error *err) {
    int64_t stamp = stamp_at(movie, time_ns);
    const AVIndexEntry *first = avformat_index_get_entry(movie->video, 0);
    if (time_ns <= 0 && first)
        stamp = first->timestamp;
    return (!movie->is_animation &&
            av_seek_frame(movie->format, movie->video->index, stamp, AVSEEK_FLAG_BACKWARD) >= 0) ||
           open_container(movie, err);
}

int64_t movie_key_frame_ns(const struct movie *movie, int64_t time_ns) {
    const AVIndexEntry *entry = avformat_index_get_entry_from_timestamp(
        movie->video, stamp_at(movie, time_ns), AVSEEK_FLAG_BACKWARD);
    return entry && !movie->is_animation ? movie_time_ns(movie, movie->video, entry->timestamp) : 0;
}

/* ---- Decoding ---- */

AVCodecContext *movie_open_decoder(const AVStream *stream, int threads, struct error *err) {
    enum AVCodecID id = stream->codecpar->codec_id;
    /* Only libvpx reads the transparency that WebM stores beside the picture. */
    const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
    const AVCodec *codec = alpha && alpha->value[0] == '1' && id == AV_CODEC_ID_VP9
                               ? avcodec_find_decoder_by_name("libvpx-vp9")
                               : avcodec_find_decoder(id);
    if (!codec || !av_match_name(avcodec_get_name(id), CODECS "," SOUND_CODECS)) {
        error_set(err, "there is no decoder for %s; export it as MP4 with H.264 and AAC",
                  avcodec_get_name(id));
        return NULL;
    }
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    int code = decoder ? avcodec_parameters_to_context(decoder, stream->codecpar) : AVERROR(ENOMEM);
    if (code >= 0) {
        decoder->thread_count = threads;
        decoder->pkt_timebase = stream->time_base;
        decoder->max_pixels = CLIP_PIXELS_MAX;
        code = avcodec_open2(decoder, codec, NULL);
    }
    if (code < 0) {
        avcodec_free_context(&decoder);
        movie_explain(code, err);
    }
    return decoder;
}

int movie_decode(struct movie *movie, const AVStream *stream, AVCodecContext *decoder,
                 AVFrame *frame) {
    AVPacket *packet = av_packet_alloc();
    int code = AVERROR(ENOMEM);
    while (packet && (code = avcodec_receive_frame(decoder, frame)) == AVERROR(EAGAIN)) {
        code = av_read_frame(movie->format, packet);
        if (code == AVERROR_EOF)
            code = avcodec_send_packet(decoder, NULL);
        else if (code >= 0 && packet->stream_index == stream->index && packet->size > 0)
            code = avcodec_send_packet(decoder, packet);
        av_packet_unref(packet);
        if (code < 0)
            break;
    }
    av_packet_free(&packet);
    return code;
}
