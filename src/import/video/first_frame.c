/* Imports a clip for a face. The result is the picture of its first frame, whose size and traits
 * say how the clip is to be played. The picture stands in for the clip until the clip starts. */
#include <libswscale/swscale.h>

#include "base/file.h"
#include "files/limits.h"
#include "flat/picture.h"
#include "picture/band.h"
#include "video/commands.h"
#include "video/sandbox.h"
#include "video/survey.h"

#define LETTERING_SAMPLES 12

/* What the child writes, before the pixels. */
struct outcome {
    bool is_done;
    struct error error;
    struct picture_header header;
};

/* The size at which the face is seen at most, and where it rests. */
static struct size place(const struct import_request *request, double aspect,
                         struct picture_traits *traits) {
    if (request->kind == IMPORT_FACE) {
        const struct face_options *face = &request->face;
        traits->clip.fit = face->fit;
        return size_fitted((double)face->aspect / ASPECT_ONE,
                           (struct size){face->width_px, face->height_px});
    }
    const struct shaped_face_options *shaped = &request->shaped;
    traits->clip.fit = shaped->fit;
    traits->placing = shaped->layout == LAYOUT_SHOWROOM ? PLACING_SHOWROOM : PLACING_FULL;
    struct size space = band_space(shaped, traits->placing);
    if (traits->placing == PLACING_SHOWROOM) {
        traits->aspect = (uint32_t)lround(CLAMP_TO(aspect * ASPECT_ONE, ASPECT_MIN, ASPECT_MAX));
        space = size_fitted((double)traits->aspect / ASPECT_ONE, space);
    } else if (shaped->fit == FIT_CONTAIN) {
        space = size_fitted(aspect, space);
        traits->clip.fit = FIT_STRETCH; /* the face has the clip's shape already */
    }
    int most_px = CLAMP_TO(shaped->side_max_px, 2, PICTURE_SIDE_MAX_PX);
    return size_fitted(
        (double)space.width_px / space.height_px,
        (struct size){MIN_OF(space.width_px, most_px), MIN_OF(space.height_px, most_px)});
}

/* Frames are no larger than the clip can fill, as the GPU or the display enlarges them for nothing.
 * Artwork gets twice its size, so that each of its pixels keeps a colour of its own. */
static struct size choose_size(const struct reader *reader, struct size shown, enum fit fit) {
    const AVFrame *frame = reader->frame;
    struct size stored =
        size_turned((struct size){frame->width, frame->height}, reader->orientation.quarter_turns);
    double aspect = reader_aspect(reader),
           height_px = fmax(stored.height_px, stored.width_px / aspect);
    double across = height_px * aspect / shown.width_px, down = height_px / shown.height_px;
    double scale = fit == FIT_COVER ? fmin(across, down) : fmax(across, down);
    scale = fmin(scale * (frame_is_artwork(frame) ? 2 : 1), 1);
    return (struct size){MAX_OF((int)lround(shown.width_px * scale) / 2 * 2, 2),
                         MAX_OF((int)lround(shown.height_px * scale) / 2 * 2, 2)};
}

/* Returns the upright frame in RGBA, with spare bytes at its end for libswscale. */
static uint8_t *to_rgba(struct yuv shaped, const struct clip_news *news) {
    struct size size = size_turned(shaped.size, news->quarter_turns);
    g_autofree uint8_t *planes = g_malloc0(clip_frame_bytes(size.width_px, size.height_px) + 64);
    struct yuv upright = yuv_view(planes, size);
    yuv_turn(shaped, news->quarter_turns, upright);
    struct SwsContext *scaler = sws_getContext(
        size.width_px, size.height_px, AV_PIX_FMT_YUV420P, size.width_px, size.height_px,
        AV_PIX_FMT_RGBA, SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
    if (!scaler)
        return NULL;
    const int *matrix = sws_getCoefficients(news->is_bt709 ? SWS_CS_ITU709 : SWS_CS_ITU601);
    sws_setColorspaceDetails(scaler, matrix, news->is_full_range, matrix, 1, 0, 1 << 16, 1 << 16);
    uint8_t *rgba = g_malloc(picture_levels_bytes(size.width_px, size.height_px, 1) + 256);
    sws_scale(scaler, (const uint8_t *const *)upright.planes, upright.pitches, 0, size.height_px,
              (uint8_t *[4]){rgba}, (int[4]){4 * size.width_px});
    sws_freeContext(scaler);
    return rgba;
}

static uint8_t *shape_to_rgba(struct shaper *shaper, const struct reader *reader, uint8_t *planes,
                              struct error *err) {
    struct clip_news news;
    if (!shaper_run(shaper, reader, planes, &news, err))
        return NULL;
    uint8_t *rgba = to_rgba(yuv_view(planes, shaper_size(shaper, reader)), &news);
    if (!rgba)
        limits_no_memory(err);
    return rgba;
}

/* The frames keep their size in a band, so that a new caption needs no new converted copy. */
static bool spare_lettering(const struct shaped_face_options *options, struct reader *reader,
                            struct shaper *shaper, uint8_t *planes, struct picture_header *header,
                            struct error *err) {
    struct pixel_view view = {NULL, (int)header->width_px, (int)header->height_px,
                              4 * (int)header->width_px, 4};
    double aspect = (double)view.width_px / view.height_px;
    struct size shown = size_fitted(aspect, band_space(options, PLACING_FULL));
    for (int i = 0; i < LETTERING_SAMPLES && header->traits.placing == PLACING_FULL; i++) {
        /* The last sample is at the very end, where an advertisement often gives its address. */
        int64_t time_ns = (reader->facts.length_ns - 1) * i / (LETTERING_SAMPLES - 1);
        g_autofree uint8_t *rgba = survey_go_near(reader, time_ns, err)
                                       ? shape_to_rgba(shaper, reader, planes, err)
                                       : NULL;
        if (!(view.pixels = rgba))
            return false;
        if (band_is_needed(options, view, shown, lettering_makes_document(view)))
            header->traits.placing = (uint16_t)band_choose(options, aspect);
    }
    return true;
}

static bool make(const struct import_request *request, struct reader *reader,
                 struct picture_header *header, uint8_t **rgba, struct error *err) {
    bool is_still = request->kind == IMPORT_FACE && request->face.is_still;
    struct clip_traits *traits = &header->traits.clip;
    if (!reader_start(reader, 1, err) || !survey_go_to(reader, 0, err) ||
        !survey_choose_backing(reader, &traits->backing, err) ||
        !(is_still ? survey_find_typical(reader, err) : survey_go_to(reader, 0, err)))
        return false;
    struct size shown = place(request, reader_aspect(reader), &header->traits);
    struct size size = choose_size(reader, shown, (enum fit)traits->fit);
    header->width_px = (uint32_t)size.width_px;
    header->height_px = (uint32_t)size.height_px;
    header->level_count = 1;

    struct shaper *shaper = shaper_create(size, traits);
    g_autofree uint8_t *planes = g_malloc(clip_frame_bytes(size.width_px, size.height_px));
    if (!(*rgba = shape_to_rgba(shaper, reader, planes, err)) || is_still)
        return *rgba;
    traits->length_ns = reader->facts.length_ns;
    traits->has_sound = reader->has_sound;
    bool has_overlays = request->kind == IMPORT_SHAPED_FACE && request->shaped.overlays[0];
    return survey_measure_load(reader, shaper, planes, &traits->load_percent, err) &&
           (!has_overlays ||
            spare_lettering(&request->shaped, reader, shaper, planes, header, err));
}

static size_t pixel_bytes(const struct picture_header *header) {
    return picture_levels_bytes((int)header->width_px, (int)header->height_px, 1);
}

static void decode_in_child(const void *context, int fd) {
    const struct import_request *request = context;
    struct outcome outcome = {0};
    struct error *err = &outcome.error;
    struct vfs_file file;
    struct reader reader;
    g_autofree uint8_t *rgba = NULL;
    outcome.is_done = vfs_open(request->subject, request->root, &file, err) && sandbox_enter(err) &&
                      reader_open(&reader, &file, err) &&
                      make(request, &reader, &outcome.header, &rgba, err);
    if (file_write_all(fd, &outcome, sizeof outcome) && outcome.is_done)
        file_write_all(fd, rgba, pixel_bytes(&outcome.header));
}

bool video_import_face(struct result *result, const struct import_request *request,
                       struct error *err) {
    result_depend_on_clip(result, request->subject);
    struct child child;
    struct outcome outcome;
    if (!child_start(&child, decode_in_child, request, err))
        return false;
    if (!child_read(&child, &outcome, sizeof outcome))
        return child_explain_end(&child, err);
    const struct picture_header *header = &outcome.header;
    if (!outcome.is_done || MAX_OF(header->width_px, header->height_px) > PICTURE_SIDE_MAX_PX) {
        child_stop(&child);
        *err = outcome.error;
        err->text[sizeof err->text - 1] = '\0';
        return false;
    }
    result_append(result, header, sizeof *header);
    if (!child_read(&child, result_reserve(result, pixel_bytes(header)), pixel_bytes(header)))
        return child_explain_end(&child, err);
    child_stop(&child);
    return true;
}
