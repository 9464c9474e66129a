#include "daemon/video.h"

#include <string.h>

#define NOTICE_STEP_PERCENT 5
#define CONVERSIONS_LISTED 4 /* so that the status fits one packet */

void video_clear(struct video *video) {
    clips_clear(&video->clips);
    problems_clear(&video->problems);
}

static bool is_listed(const void *show, const char *path) {
    return show_lists(show, path);
}

static void postpone(struct video *video, struct show *show) {
    struct hash_set paths = {0};
    uint64_t all = 0;
    for (const struct conversion *own = video->clips.conversions.first; own; own = own->next) {
        uint64_t hash = hash_text(HASH_START, own->order.subject);
        if (own->is_too_costly && !own->has_failed && hash_set_add(&paths, hash))
            all += hash;
    }
    if (all != video->postponed_hash)
        show_postpone(show, paths);
    else
        hash_set_clear(&paths);
    video->postponed_hash = all;
}

void video_configure(struct video *video, const struct show *show, enum convert_config convert) {
    struct show_report report = show_report(show);
    clips_configure(&video->clips,
                    (struct conversion_config){
                        convert == CONVERT_AUTO, screens_main(show_screens(show)),
                        report.requests_version, report.has_picture && !report.is_up_to_date});
}

/* Its first frame may be black, and would make the board look dead. */
void video_explain_wait(const struct video *video, const char *path_in_front, char *out,
                        size_t size) {
    out[0] = '\0';
    for (const struct conversion *own = video->clips.conversions.first; own; own = own->next)
        if (own->is_too_costly && !own->has_failed &&
            strcmp(own->order.subject, path_in_front) == 0)
            text_format(out, size, "Preparing this video for the screen: %d%%",
                        own->percent / NOTICE_STEP_PERCENT * NOTICE_STEP_PERCENT);
}

bool video_run(struct video *video, struct show *show, bool is_copying, int64_t now_ns) {
    struct clips *clips = &video->clips;
    bool has_changed = clips_run(clips, now_ns);
    struct error err;
    for (const struct picture *picture; (picture = clips_take_failure(clips, is_copying, &err));)
        has_changed |= show_reject(show, picture, &err, now_ns);

    conversions_run(&clips->conversions, (struct file_test){show, is_listed}, now_ns);
    uint64_t version = clips->conversions.version + clips->sound_version;
    if (version == video->problems_version)
        return has_changed;
    video->problems_version = version;
    problems_clear(&video->problems);
    clips_report(clips, &video->problems);
    postpone(video, show);
    return has_changed || show_report(show).has_clip; /* a clip that was held up may start now */
}

void video_describe(const struct video *video, json_object *out) {
    const struct clips *clips = &video->clips;
    json_set_count(out, "frames", (int64_t)clips->counts.shown);
    json_set_count(out, "dropped_frames", (int64_t)clips->counts.dropped);
    json_set_flag(out, "converted", clips->is_converted);
    json_object *list = json_set_array(out, "conversions");
    int count = 0;
    for (const struct conversion *own = clips->conversions.first; own; own = own->next) {
        if ((own->has_failed && own != clips->conversions.running) || ++count > CONVERSIONS_LISTED)
            continue;
        json_object *row = json_append_object(list);
        json_set_text(row, "path", own->order.subject);
        json_set_count(row, "percent", own->percent);
        json_set_flag(row, "running", own == clips->conversions.running);
        json_set_flag(row, "plays", !own->is_too_costly || own->has_failed);
    }
    json_set_count(out, "conversion_count", count);
}
