#include "show/sequencer.h"

#include "base/clock.h"
#include "scene/stops.h"
#include "show/item_scene.h"
#include "show/item_turns.h"

/* An object waits for this long at its last stop for the next item, and then turns on meanwhile. */
#define NEXT_ITEM_AWAITED_NS (2 * NS_PER_S)

/* What one step has done, besides its enum sequencer_news: made another step worth trying. */
#define GO_ON (1U << 8)

/* The new one has acquired its entries by now, so those that the two share stay loaded. */
static void put(struct item_assets **place, struct item_assets *assets) {
    item_assets_destroy(*place);
    *place = assets;
}

static void make_current(struct sequencer *sequencer, struct item_assets **place) {
    put(&sequencer->current, *place);
    *place = NULL;
}

void sequencer_clear(struct sequencer *sequencer) {
    put(&sequencer->current, NULL);
    put(&sequencer->replacement, NULL);
    put(&sequencer->next, NULL);
}

static enum folder_state state_of(const struct sequencer *sequencer,
                                  const struct item_assets *assets) {
    return assets && sequencer->playlist
               ? playlist_state_of(sequencer->playlist, assets->item.identity, &(int){0})
               : FOLDER_OPEN;
}

bool sequencer_restart(struct sequencer *sequencer, struct playlist *playlist) {
    sequencer->playlist = playlist;
    sequencer->revision++;
    /* An offer that is over does not stay for as long as its replacement takes, or a slide. */
    bool is_over = state_of(sequencer, sequencer->current) >= FOLDER_IN_DOUBT;
    if (is_over)
        sequencer->current->is_withdrawn = true;
    bool must_end_slide = is_over || state_of(sequencer, sequencer->next) != FOLDER_OPEN;
    if (must_end_slide || sequencer->state != SEQUENCER_SLIDING)
        sequencer->state = SEQUENCER_REPLACING;
    return must_end_slide;
}

static struct timeline timeline_of(const struct sequencer *sequencer) {
    return playlist_timeline(sequencer->playlist);
}

/* Returns whether that has changed the playlist. */
static bool leave_out_failures(struct sequencer *sequencer, struct item_assets *assets) {
    if (!assets || !item_assets_take_news(assets))
        return false;
    bool changed = false;
    const struct library_entry *entry;
    for (int at = 0; (entry = item_assets_next(assets, &at));)
        changed |= failures_note(sequencer->failures, sequencer->playlist, entry);
    sequencer->revision += changed;
    return changed;
}

/* ---- SEQUENCER_REPLACING ---- */

static bool is_same_item(const struct item_assets *one, const struct item_assets *other) {
    return one && other && one->item.identity == other->item.identity;
}

/* The same item at the same point of its spin if it is still there. If its time is over, the one
 * after it, which has been loaded. Or else the first. */
static struct visit choose_visit(const struct sequencer *sequencer, int64_t time_ns) {
    const struct item_assets *current = sequencer->current;
    struct visit visit = {0};
    if (!current) {
        timeline_seek(timeline_of(sequencer), time_ns, &visit);
        return visit;
    }
    int item = playlist_find(sequencer->playlist, current->item.identity);
    struct visit closed = current->visit;
    bool is_closed =
        playlist_state_of(sequencer->playlist, current->item.identity, &closed.item) != FOLDER_OPEN;
    if (is_closed ? timeline_next(timeline_of(sequencer), &closed, &visit)
                  : item < 0 && timeline_seek(timeline_of(sequencer), 0, &visit)) {
        visit_start_at(&visit, time_ns);
    } else {
        visit = current->visit;
        visit.item = MAX_OF(item, 0);
    }
    return visit;
}

/* What the owner has deleted goes, even if all that is left is broken. */
static bool is_worth_holding(const struct sequencer *sequencer) {
    const struct item_assets *current = sequencer->current;
    bool shows_a_file = false;
    for (int slot = 0; current && slot < SLOT_COUNT; slot++) {
        const struct library_entry *entry = current->slots[slot].entry;
        bool is_folders = entry && entry->request.root[0];
        if (is_folders &&
            !(entry->asset && playlist_lists(sequencer->playlist, entry->request.subject)))
            return false;
        shows_a_file |= is_folders;
    }
    return shows_a_file && !current->is_withdrawn && state_of(sequencer, current) == FOLDER_OPEN;
}

/* Its pictures are those of the moment at which a replacement was first wanted. If it went on
 * asking for the present ones, imports that are slower than the spin would never catch up. */
static void choose_replacement(struct sequencer *sequencer, int64_t time_ns) {
    struct visit visit = choose_visit(sequencer, time_ns);
    const struct item_assets *earlier = sequencer->replacement, *current = sequencer->current;
    bool goes_on =
        current && playlist_find(sequencer->playlist, current->item.identity) == visit.item;
    if (goes_on) { /* from where it is held, if it is */
        struct scene scene = item_assets_motion(current);
        time_ns = scene.zero_ns + scene_own_ns(&scene, time_ns);
    }
    if (!earlier || !current || look_has_stops(&current->item.look) ||
        playlist_find(sequencer->playlist, earlier->item.identity) != visit.item)
        sequencer->replacement_elapsed_ns = time_ns - visit.start_ns;
    put(&sequencer->replacement,
        item_assets_create(sequencer->library, sequencer->playlist, &visit,
                           sequencer->replacement_elapsed_ns, goes_on, sequencer->screens));
    sequencer->replacement_revision = sequencer->revision;
}

static unsigned replace(struct sequencer *sequencer, const struct moment *now) {
    if (!sequencer->playlist)
        return 0;
    if (sequencer->replacement_revision != sequencer->revision) {
        if (playlist_is_all_left_out(sequencer->playlist) && is_worth_holding(sequencer)) {
            put(&sequencer->replacement, NULL);
            put(&sequencer->next, NULL);
            sequencer->state = SEQUENCER_HOLDING;
            return 0;
        }
        choose_replacement(sequencer, now->time_ns);
    }
    struct item_assets *replacement = sequencer->replacement, *current = sequencer->current;
    if (leave_out_failures(sequencer, replacement))
        return GO_ON;
    if (item_assets_are_loading(replacement))
        return 0;

    if (current && !is_same_item(replacement, current))
        visit_start_at(&replacement->visit, now->time_ns);
    /* Another item's picture under this one's caption would be a wrong picture. */
    if (current && !current->is_withdrawn && state_of(sequencer, current) == FOLDER_OPEN &&
        (is_same_item(replacement, current) || !replacement->item.identity))
        item_assets_stand_in(replacement, current);
    if (now->pace != PACE_SEEKING) /* while it can still take over what the other has loaded */
        item_turns_change_pictures(replacement, sequencer->playlist, now->time_ns, &now->nudge);
    make_current(sequencer, &sequencer->replacement);
    sequencer->state = SEQUENCER_PLAYING;
    return NEWS_PICTURE | GO_ON;
}

/* ---- SEQUENCER_PLAYING ---- */

static int64_t slide_length_ns(const struct sequencer *sequencer) {
    return timeline_slide_ns(timeline_of(sequencer), sequencer->current->visit.item);
}

static int64_t slide_due_ns(const struct sequencer *sequencer) {
    const struct visit *visit = &sequencer->current->visit;
    struct timeline timeline = timeline_of(sequencer);
    return visit->start_ns + timeline.duration_ns(timeline.context, visit->item) -
           slide_length_ns(sequencer);
}

static int64_t departure_ns(const struct sequencer *sequencer) {
    const struct item_assets *current = sequencer->current;
    int64_t rested_ns = item_turns_departure_ns(current);
    if (rested_ns == NEVER_NS || !sequencer->next || current->stop < current->last_stop)
        return rested_ns;
    int64_t given_up_ns = slide_due_ns(sequencer) + NEXT_ITEM_AWAITED_NS;
    return MAX_OF(rested_ns, given_up_ns);
}

static void choose_next(struct sequencer *sequencer, const struct moment *now) {
    const struct item_assets *current = sequencer->current;
    struct visit visit;
    bool is_wanted = timeline_next(timeline_of(sequencer), &current->visit, &visit) &&
                     (visit.item != current->visit.item || item_assets_need_visits(current)) &&
                     (now->pace != PACE_SEEKING || now->time_ns >= slide_due_ns(sequencer));
    put(&sequencer->next, is_wanted ? item_assets_create(sequencer->library, sequencer->playlist,
                                                         &visit, 0, false, sequencer->screens)
                                    : NULL);
    sequencer->next_revision = sequencer->revision;
}

static bool start_slide_if_due(struct sequencer *sequencer, const struct moment *now) {
    struct visit *next = &sequencer->next->visit;
    int64_t due_ns = slide_due_ns(sequencer), late_ns = now->time_ns - due_ns;
    if (!sequencer->wants_to_skip &&
        (now->is_held || sequencer->current->is_turning || late_ns < 0))
        return false;
    /* On time, the playlist does not drift. Skipped or late, it goes on from here. */
    sequencer->slide_ns = slide_length_ns(sequencer);
    bool is_on_time = late_ns >= 0 && late_ns < sequencer->slide_ns / 8;
    sequencer->slide_start_ns = is_on_time || now->pace == PACE_SEEKING ? due_ns : now->time_ns;
    visit_start_at(next, sequencer->slide_start_ns + sequencer->slide_ns);
    sequencer->wants_to_skip = false;
    sequencer->state = SEQUENCER_SLIDING;
    return true;
}

static bool has_lost_upcoming(const struct item_assets *assets) {
    for (int face = 0; face < FACE_COUNT; face++)
        if (entry_is_lost(assets->upcoming[face].entry))
            return true;
    return false;
}

static unsigned play(struct sequencer *sequencer, const struct moment *now) {
    struct item_assets *current = sequencer->current;
    if (leave_out_failures(sequencer, current) && item_assets_have_lost_one(current)) {
        sequencer->state = SEQUENCER_REPLACING;
        return GO_ON;
    }
    /* Other failures change only pictures that are yet to come, so nothing is seen to jump. */
    bool is_next_stale = sequencer->next_revision != sequencer->revision;
    if (is_next_stale || has_lost_upcoming(current))
        item_assets_recount(current, sequencer->playlist);
    if (is_next_stale)
        choose_next(sequencer, now);
    if (leave_out_failures(sequencer, sequencer->next))
        return GO_ON;

    bool is_seeking = now->pace == PACE_SEEKING;
    if (!is_seeking &&
        item_turns_change_pictures(current, sequencer->playlist, now->time_ns, &now->nudge))
        return NEWS_FACES | GO_ON;
    if (!sequencer->next)
        sequencer->wants_to_skip = false;
    else if (!item_assets_are_pending(sequencer->next) && start_slide_if_due(sequencer, now))
        return NEWS_PICTURE | GO_ON;
    if (is_seeking || now->is_held || now->time_ns < departure_ns(sequencer))
        return 0;
    item_turns_depart(current, now->time_ns);
    return GO_ON;
}

/* ---- SEQUENCER_SLIDING ---- */

static unsigned slide(struct sequencer *sequencer, const struct moment *now) {
    bool is_up_to_date = sequencer->next_revision == sequencer->revision;
    if (is_up_to_date && leave_out_failures(sequencer, sequencer->next)) {
        sequencer->state = SEQUENCER_PLAYING; /* the GPU has refused it at its first frame */
        sequencer->wants_to_skip = sequencer->slide_start_ns < slide_due_ns(sequencer);
        return NEWS_PICTURE | GO_ON;
    }
    if (now->pace == PACE_STOPPED)
        visit_start_at(&sequencer->next->visit, now->time_ns);
    else if (now->time_ns < sequencer->slide_start_ns + sequencer->slide_ns)
        return 0;
    make_current(sequencer, &sequencer->next);
    sequencer->revision++;
    sequencer->state = is_up_to_date ? SEQUENCER_PLAYING : SEQUENCER_REPLACING;
    return NEWS_PICTURE | NEWS_NEXT_ITEM | GO_ON;
}

static unsigned step(struct sequencer *sequencer, const struct moment *now) {
    if (!sequencer->current)
        return replace(sequencer, now);
    if (now->time_ns >= item_turns_arrival_ns(sequencer->current)) {
        sequencer->current->is_turning = false;
        return NEWS_PICTURE | GO_ON; /* the one frame that is drawn at rest */
    }
    switch (sequencer->state) {
    case SEQUENCER_REPLACING:
        return replace(sequencer, now);
    case SEQUENCER_PLAYING:
        return play(sequencer, now);
    case SEQUENCER_SLIDING:
        return slide(sequencer, now);
    case SEQUENCER_HOLDING:
        break;
    }
    return 0;
}

unsigned sequencer_run(struct sequencer *sequencer, const struct moment *now) {
    unsigned news = 0, last;
    do
        news |= last = step(sequencer, now);
    while (last & GO_ON);
    return news & ~GO_ON;
}

int64_t sequencer_wake_ns(const struct sequencer *sequencer) {
    if (sequencer->state == SEQUENCER_SLIDING)
        return sequencer->slide_start_ns + sequencer->slide_ns;
    if (!sequencer->current)
        return NEVER_NS;
    if (sequencer->current->is_turning)
        return item_turns_arrival_ns(sequencer->current);
    if (sequencer->state != SEQUENCER_PLAYING)
        return NEVER_NS;
    bool can_slide = sequencer->next && !item_assets_are_pending(sequencer->next);
    int64_t slide_ns = can_slide ? slide_due_ns(sequencer) : NEVER_NS,
            turn_ns = departure_ns(sequencer);
    return MIN_OF(slide_ns, turn_ns);
}

bool sequencer_skip(struct sequencer *sequencer) {
    sequencer->wants_to_skip =
        sequencer->next || (sequencer->state == SEQUENCER_REPLACING && sequencer->playlist &&
                            timeline_of(sequencer).count > 1);
    return sequencer->wants_to_skip;
}

void sequencer_prioritise(const struct sequencer *sequencer) {
    /* What a replacement does not share with the current item is about to go. */
    item_assets_prioritise(sequencer->replacement ? sequencer->replacement : sequencer->current,
                           PRIORITY_ON_SCREEN);
    item_assets_prioritise(sequencer->next, sequencer->state == SEQUENCER_SLIDING
                                                ? PRIORITY_ON_SCREEN
                                                : PRIORITY_NEXT_ITEM);
}

void sequencer_compose(const struct sequencer *sequencer, const struct viewport *viewport,
                       struct composition *composition) {
    *composition = (struct composition){0};
    item_scene(sequencer->current, viewport, &composition->scenes[0]);
    if (sequencer->state == SEQUENCER_SLIDING) {
        item_scene(sequencer->next, viewport, &composition->scenes[1]);
        composition->slide_start_ns = sequencer->slide_start_ns;
        composition->slide_ns = sequencer->slide_ns;
    }
}
