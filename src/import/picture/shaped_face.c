#include "picture/shaped_face.h"

#include "picture/backing.h"
#include "picture/band.h"
#include "picture/face.h"
#include "picture/pages.h"
#include "picture/shape.h"
#include "picture/texture.h"

#define JUDGED_FROM_PX 1280
#define ENLARGING_ALLOWED 0.95 /* rather than double a texture for the last few pixels */

struct job {
    struct result *result;
    const char *path;
    const struct shaped_face_options *options;
    struct picture_shape shape;
    struct decoded source; /* opaque; a drawing is drawn afresh for each size */
    struct decoded made;   /* upright, and at its size on the screen */
    enum fit fit;
};

static struct size space_of(const struct job *job, enum placing placing) {
    return band_space(job->options, placing);
}

static double aspect_of(struct size size) {
    return (double)size.width_px / size.height_px;
}

static bool import_for_showroom(const struct job *job, struct error *err) {
    int aspect = shape_as_box(job->shape) ? shape_as_box(job->shape) : ASPECT_ONE;
    struct size shown = size_fitted((double)aspect / ASPECT_ONE, space_of(job, PLACING_SHOWROOM));
    struct face_options face = {
        power_of_two_from((int)(shown.width_px * ENLARGING_ALLOWED), FACE_SIDE_MAX_PX),
        power_of_two_from((int)(shown.height_px * ENLARGING_ALLOWED), FACE_SIDE_MAX_PX),
        job->options->fit, .aspect = aspect};
    return face_import(job->result, job->path, face, true, err);
}

static struct size shown_size(const struct job *job, enum placing placing) {
    struct size space = space_of(job, placing);
    return job->fit == FIT_CONTAIN ? size_fitted(job->shape.aspect, space) : space;
}

/* The GPU enlarges a texture that is smaller than its place on the screen. */
static struct size within_gpu(const struct job *job, struct size size) {
    int most_px = CLAMP_TO(job->options->side_max_px, 1, PICTURE_SIDE_MAX_PX);
    return (struct size){MIN_OF(size.width_px, most_px), MIN_OF(size.height_px, most_px)};
}

static bool decode(struct job *job, enum placing placing, struct error *err) {
    /* A picture that may be cropped needs enough pixels on both sides. */
    struct size space = space_of(job, placing);
    bool is_whole = job->options->fit == FIT_CONTAIN && job->shape.aspect > 0;
    struct size enough = is_whole ? size_fitted(job->shape.aspect, space) : space;
    struct decode_request wanted = {.enough_px = MAX_OF(enough.width_px, enough.height_px),
                                    .on_shorter_side = !is_whole};
    if (job->fit == FIT_CONTAIN)
        wanted.space = within_gpu(job, space);
    decoded_clear(&job->source);
    if (!decode_source(job->result, job->path, wanted, &job->source, err))
        return false;
    job->shape.aspect = aspect_of(decoded_size(&job->source)); /* the header may not tell all */
    backing_flatten(job->source.pixels);
    return true;
}

/* It always starts from the source, so that the picture is resampled only once. */
static bool make(struct job *job, enum placing placing, struct error *err) {
    if ((!job->source.pixels || job->shape.is_drawing) && !decode(job, placing, err))
        return false;
    struct size size = shown_size(job, placing);
    size = size_fitted(aspect_of(size), within_gpu(job, size));
    decoded_clear(&job->made);
    job->made =
        (struct decoded){g_object_ref(job->source.pixels), job->source.orientation,
                         job->source.profile ? g_bytes_ref(job->source.profile) : NULL, false};
    if (job->fit == FIT_COVER)
        texture_crop(&job->made, aspect_of(size));
    return texture_convert_sharply(&job->made, size, err);
}

static void note_lost_detail(const struct job *job, struct size shown) {
    int made_px = gdk_pixbuf_get_width(job->made.pixels);
    if (made_px < shown.width_px &&
        (job->shape.is_drawing || decoded_size(&job->source).width_px > made_px))
        result_note(
            job->result, job->path,
            "this GPU cannot hold it at the screen's %dx%d pixels, so it is enlarged from %dx%d "
            "and is less sharp; use a smaller display.mode, or a board with a larger GPU",
            shown.width_px, shown.height_px, made_px, gdk_pixbuf_get_height(job->made.pixels));
}

/* On a small screen the print may be too fine to recognise, so the source is judged. */
static bool looks_like_document(const struct job *job) {
    struct size size = decoded_size(&job->made);
    bool is_small = MAX_OF(size.width_px, size.height_px) < JUDGED_FROM_PX;
    return shape_is_page(job->shape) ||
           lettering_makes_document(decoded_view(is_small ? &job->source : &job->made));
}

/* Whether filling the screen would cut off lettering, as in a menu that is mostly a photo. */
static bool would_be_cropped(const struct job *job) {
    struct pixel_view pixels = decoded_view(&job->made);
    struct size whole = decoded_size(&job->made),
                kept = size_fitted(aspect_of(space_of(job, PLACING_FULL)), whole);
    struct size strip = whole;
    if (kept.width_px < whole.width_px)
        strip.width_px = (whole.width_px - kept.width_px) / 2;
    else
        strip.height_px = (whole.height_px - kept.height_px) / 2;
    return job->options->fit == FIT_COVER &&
           (lettering_is_within(pixels, false, 0, 0, strip) ||
            lettering_is_within(pixels, false, whole.width_px - strip.width_px,
                                whole.height_px - strip.height_px, strip));
}

static bool import_for_full_screen(struct job *job, struct error *err) {
    enum placing placing = PLACING_FULL;
    if (!make(job, placing, err))
        return false;
    bool is_asked = job->options->overlays[0] || job->options->fit != FIT_CONTAIN;
    bool is_document = is_asked && looks_like_document(job);
    if (job->options->fit != FIT_CONTAIN && !is_document && !would_be_cropped(job)) {
        job->fit = job->options->fit;
        if (!make(job, placing, err))
            return false;
    }
    if (band_is_needed(job->options, decoded_view(&job->made), shown_size(job, placing),
                       is_document)) {
        placing = job->fit == FIT_CONTAIN ? band_choose(job->options, job->shape.aspect)
                                          : PLACING_BAND_BELOW;
        if (!make(job, placing, err))
            return false;
    }
    note_lost_detail(job, shown_size(job, placing));
    struct image image = texture_reserve(job->result, gdk_pixbuf_get_width(job->made.pixels),
                                         gdk_pixbuf_get_height(job->made.pixels), false);
    texture_composite(image, job->made.pixels);
    texture_measure_brightness(image);
    job->result->packing = texture_packing(decoded_size(&job->source), decoded_size(&job->made),
                                           job->shape.is_drawing);
    texture_traits(image)->placing = (uint16_t)placing;
    return true;
}

bool import_shaped_face(struct result *result, const struct import_request *request,
                        struct error *err) {
    struct job job = {
        result, request->subject, &request->shaped, {.is_drawing = true}, .fit = FIT_CONTAIN};
    /* A page that fills the screen gets its shape as it is drawn, which saves opening it twice. */
    if (!pages_is_page(job.path) || job.options->layout == LAYOUT_SHOWROOM)
        job.shape = shape_of(result, job.path);
    bool suits_screen =
        shape_is_page(job.shape) ||
        is_same_shape(shape_for_screen(job.shape), aspect_of(space_of(&job, PLACING_FULL)));
    if (job.options->layout == LAYOUT_SHOWROOM ||
        (job.options->layout == LAYOUT_AUTO && !suits_screen))
        return import_for_showroom(&job, err);
    bool ok = import_for_full_screen(&job, err);
    decoded_clear(&job.source);
    decoded_clear(&job.made);
    return ok;
}
