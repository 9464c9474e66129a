#include "clips/clips.h"

#include <errno.h>

#include "scene/scene.h"

/* A stream that is late is asked again at this pace. Otherwise frames are taken as they are drawn.
 */
#define STARVED_EVERY_NS (4 * NS_PER_MS)
#define REAP_EVERY_NS (100 * NS_PER_MS)
#define CUES_MAX (2 * FACE_COUNT)

static struct stream *find(const struct clips *clips, const struct picture *picture) {
    struct stream *stream = clips->streams;
    while (stream && stream->picture != picture)
        stream = stream->next;
    return stream;
}

/* Returns NULL for a clip that has to wait for its conversion. */
static struct stream *find_or_start(struct clips *clips, const struct import_request *request,
                                    const struct asset *asset) {
    struct stream *stream = find(clips, &asset->picture);
    if (stream)
        return stream;
    struct clip_order order;
    conversions_make_order(&clips->conversions, request, asset, &order);
    if (conversions_hold_up(&clips->conversions, &order))
        return NULL;
    stream = stream_create(&asset->picture, &order, &clips->counts);
    stream->next = clips->streams;
    clips->wake_ns = 0;
    return clips->streams = stream;
}

static void stop(struct clips *clips, struct stream *stream) {
    struct stream **link = &clips->streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    stream_destroy(stream);
    clips->wake_ns = 0;
}

void clips_clear(struct clips *clips) {
    while (clips->streams)
        stop(clips, clips->streams);
    conversions_clear(&clips->conversions);
    problems_clear(&clips->sound_problems);
}

/* A stream knows of the copy that it was started with, so all streams start again. */
void clips_configure(struct clips *clips, struct conversion_config config) {
    bool has_changed = conversions_configure(&clips->conversions, config);
    while (has_changed && clips->streams)
        stop(clips, clips->streams);
}

/* A damaged copy is no fault of the clip's. The stream goes, and the next stream does without it.
 */
static bool has_failed_for_good(struct clips *clips, struct stream *stream) {
    if (!stream->has_failed || stream->error.code != CLIP_COPY_IS_DAMAGED)
        return stream->has_failed;
    conversions_discard(&clips->conversions, stream->order.copy);
    stop(clips, stream);
    return false;
}

bool clips_prepare(struct clips *clips, const struct import_request *request,
                   const struct asset *asset, bool *is_ready, struct error *err) {
    struct stream *stream = find_or_start(clips, request, asset);
    if (stream)
        stream_catch_up(stream, clock_now_ns());
    *is_ready = !stream || (!stream->has_failed && stream->received > 0);
    if (stream)
        stream->is_in_use = *is_ready;
    if (!stream || !has_failed_for_good(clips, stream))
        return true;
    *err = stream->error;
    stop(clips, stream);
    return false;
}

void clips_forget(struct clips *clips, const struct asset *asset) {
    struct stream *stream = asset_is_clip(asset) ? find(clips, &asset->picture) : NULL;
    if (stream)
        stop(clips, stream);
}

/* ---- For a frame ---- */

/* The streams that have been moved for this frame. A clip that is on several faces has one stream,
 * which keeps the time of the first face on which the clip has started. */
struct moved {
    const struct stream *streams[CUES_MAX];
    int count;
};

static bool move_once(struct moved *moved, struct stream *stream, int64_t clip_ns) {
    for (int i = 0; i < moved->count; i++)
        if (moved->streams[i] == stream)
            return false;
    moved->streams[moved->count++] = stream;
    stream_move_to(stream, clip_ns, clock_now_ns());
    return true;
}

static int64_t attach_face(struct clips *clips, struct scene *scene, const struct nudge *nudge,
                           enum face face, int64_t time_ns, struct moved *moved) {
    const struct cue *cue = &scene->cues[face];
    int64_t clip_ns = cue_time_ns(cue, time_ns);
    if (clip_ns < 0)
        return NEVER_NS;
    struct stream *stream = scene_hides_face(scene, nudge, face, time_ns)
                                ? find(clips, scene->faces[face])
                                : find_or_start(clips, cue->entry->request, cue->entry->asset);
    if (!stream)
        return NEVER_NS;
    stream->is_in_use = true;
    bool leads = move_once(moved, stream, clip_ns);
    scene->frames[face] = stream_frame(stream);
    clips->is_on_screen = true;
    clips->is_converted |= stream_is_converted(stream);
    int64_t end_ns = stream_frame_end_ns(stream);
    return leads && !cue->is_held && end_ns != NEVER_NS ? cue->zero_ns + end_ns : NEVER_NS;
}

int64_t clips_attach(struct clips *clips, struct composition *composition, int64_t time_ns) {
    struct moved moved = {0};
    int64_t change_ns = NEVER_NS;
    clips->is_on_screen = clips->is_converted = false;
    for (int i = 0; i < CUES_MAX; i++) {
        int64_t end_ns =
            attach_face(clips, &composition->scenes[i / FACE_COUNT], &composition->nudge,
                        (enum face)(i % FACE_COUNT), time_ns, &moved);
        change_ns = MIN_OF(change_ns, end_ns);
    }
    /* Any other clip gets ready to start from its beginning. */
    for (struct stream *stream = clips->streams; stream && moved.count < CUES_MAX;
         stream = stream->next)
        move_once(&moved, stream, 0);
    return change_ns;
}

bool clips_attach_exactly(struct clips *clips, struct composition *composition, int64_t time_ns,
                          struct error *err) {
    clips_attach(clips, composition, time_ns);
    for (struct stream *stream = clips->streams; stream; stream = stream->next) {
        while (stream->starved_since_ns && !stream->has_failed) {
            clock_wait(stream->process.control_fd, clock_now_ns() + REAP_EVERY_NS);
            stream_catch_up(stream, clock_now_ns());
        }
        if (stream->has_failed) {
            *err = stream->error;
            return error_prefix(err, "%s", stream->order.subject);
        }
    }
    processes_reap();
    clips_attach(clips, composition, time_ns);
    return true;
}

/* Only one clip is heard. During a transition that is the clip that comes. */
static const struct cue *find_sounding(const struct clips *clips,
                                       const struct composition *composition) {
    for (int i = 0; composition && i < CUES_MAX; i++) {
        const struct cue *cue = &composition->scenes[1 - i / FACE_COUNT].cues[i % FACE_COUNT];
        if (cue->entry && cue->has_sound && !cue->is_held && cue->zero_ns != NEVER_NS &&
            cue->entry->asset->picture.traits.clip.has_sound &&
            find(clips, &cue->entry->asset->picture))
            return cue;
    }
    return NULL;
}

void clips_sound(struct clips *clips, const struct composition *composition, int64_t show_zero_ns) {
    const struct cue *cue = find_sounding(clips, composition);
    for (struct stream *stream = clips->streams; stream; stream = stream->next) {
        bool sounds = cue && stream->picture == &cue->entry->asset->picture;
        stream_cue_sound(stream, sounds ? show_zero_ns + cue->zero_ns : NEVER_NS);
        struct error err;
        if (sounds && process_read_sound_error(&stream->process, &err))
            clips->sound_version += problems_add(&clips->sound_problems,
                                                 ABOUT(PROBLEM_INCOMPLETE, stream->order.subject),
                                                 "it plays without sound: %s", err.text);
    }
}

/* ---- For the loop ---- */

bool clips_run(struct clips *clips, int64_t now_ns) {
    bool has_frame = false;
    for (struct stream *stream = clips->streams; stream; stream = stream->next)
        if (stream->starved_since_ns)
            has_frame |= stream_catch_up(stream, now_ns) && stream->clip_ns > 0;
    for (struct stream *stream = clips->streams, *next; stream; stream = next) {
        next = stream->next;
        has_frame |= stream->has_failed && !has_failed_for_good(clips, stream);
    }
    clips->wake_ns = processes_reap() ? now_ns + REAP_EVERY_NS : NEVER_NS;
    for (const struct stream *stream = clips->streams; stream; stream = stream->next)
        if (stream->starved_since_ns && !stream->has_failed)
            clips->wake_ns = now_ns + STARVED_EVERY_NS;
    return has_frame;
}

int64_t clips_wake_ns(const struct clips *clips) {
    int64_t wake_ns = conversions_wake_ns(&clips->conversions);
    return MIN_OF(wake_ns, clips->wake_ns);
}

const struct picture *clips_take_failure(struct clips *clips, bool is_copying, struct error *err) {
    for (struct stream *stream = clips->streams; stream; stream = stream->next) {
        const struct picture *picture = stream->picture;
        if (!stream->has_failed || !stream->is_in_use || stream->is_outdated)
            continue;
        stream->is_outdated = is_copying || flat_source_has_other_size(stream->order.subject,
                                                                       stream->order.source_bytes);
        if (!stream->is_outdated) {
            *err = stream->error;
            stop(clips, stream);
            return picture;
        }
    }
    return NULL;
}

void clips_try_again(struct clips *clips) {
    for (struct stream *stream = clips->streams, *next; stream; stream = next) {
        next = stream->next;
        if (stream->is_outdated)
            stop(clips, stream);
    }
    conversions_retry(&clips->conversions);
    problems_clear(&clips->sound_problems);
    clips->sound_version++;
}

void clips_report(const struct clips *clips, struct problems *problems) {
    for (const struct conversion *own = clips->conversions.first; own; own = own->next)
        if (own->has_failed && own != clips->conversions.running)
            problems_add(problems,
                         ABOUT(own->retry_ns == NEVER_NS ? PROBLEM_INCOMPLETE : PROBLEM_TEMPORARY,
                               own->order.subject),
                         "it may stutter, as it could not be converted: %s", own->error.text);
    problems_add_all(problems, &clips->sound_problems);
}
