#include "show/engine/sequencer.h"

#include "base/clock.h"
#include "scene/stops.h"

/* At the end of its visit, an item waits this long for the next item to load. After that it keeps
 * turning until the next item is ready. */
#define NEXT_ITEM_AWAITED_NS (2 * NS_PER_S)

#define ON_TIME_NS (112 * NS_PER_MS)
#define CHOICE_STAYS_NS (15 * NS_PER_S) /* and for as long again as its caption takes to read */

/* A step returns this flag beside its enum sequencer_news if another step is worth trying. */
#define GO_ON (1U << 8)

/* The new item has acquired its entries by now, so entries that both items use stay loaded. */
static void put(struct live_item **place, struct live_item *live) {
    live_item_destroy(*place);
    *place = live;
}

static void make_current(struct sequencer *sequencer, struct live_item **place) {
    put(&sequencer->current, *place);
    *place = NULL;
}

void sequencer_clear(struct sequencer *sequencer) {
    put(&sequencer->current, NULL);
    put(&sequencer->replacement, NULL);
    put(&sequencer->next, NULL);
}

static enum folder_state state_of(const struct sequencer *sequencer, const struct live_item *live) {
    return live && sequencer->playlist
               ? playlist_state_of(sequencer->playlist, live->item.identity, &(int){0})
               : FOLDER_OPEN;
}

bool sequencer_restart(struct sequencer *sequencer, struct playlist *playlist) {
    sequencer->playlist = playlist;
    sequencer->revision++;
    sequencer->has_choice = false;
    /* Remove an expired item at once, without waiting for another item to load or come in. */
    bool is_over = state_of(sequencer, sequencer->current) >= FOLDER_IN_DOUBT;
    if (is_over)
        sequencer->current->is_withdrawn = true;
    bool must_end_transition = is_over || state_of(sequencer, sequencer->next) != FOLDER_OPEN;
    if (must_end_transition || sequencer->state != SEQUENCER_IN_TRANSITION)
        sequencer->state = SEQUENCER_REPLACING;
    return must_end_transition;
}

static struct timeline timeline_of(const struct sequencer *sequencer) {
    return playlist_timeline(sequencer->playlist);
}

/* Takes the item's failed files out of the playlist. Returns whether the playlist has changed. */
static bool leave_out_failures(struct sequencer *sequencer, struct live_item *live) {
    if (!live_item_take_news(live))
        return false;
    bool changed = false;
    struct item_entries entries;
    live_item_entries(live, &entries);
    for (int i = 0; i < entries.count; i++)
        changed |= failures_note(sequencer->failures, sequencer->playlist, entries.all[i]);
    sequencer->revision += changed;
    return changed;
}

/* One box can carry both items only if both are pictures at rest. */
static enum transition_style choose_style(const struct sequencer *sequencer) {
    const struct look *look = &sequencer->current->item.look;
    if (look->transition == TRANSITION_FADE)
        return STYLE_FADE;
    return look->has_own_shapes && sequencer->next->item.look.has_own_shapes &&
                   !live_item_movement(sequencer->current).is_under_way
               ? STYLE_TURN
               : STYLE_SLIDE;
}

static void begin_transition(struct sequencer *sequencer, int64_t start_ns, bool is_backward) {
    sequencer->transition_start_ns = start_ns;
    sequencer->transition_ns = item_transition_ns(&sequencer->current->item);
    sequencer->style = choose_style(sequencer);
    sequencer->is_backward = is_backward;
    sequencer->paused_until_ns = 0;
    visit_start_at(&sequencer->next->visit, start_ns + sequencer->transition_ns);
    sequencer->state = SEQUENCER_IN_TRANSITION;
}

static struct item_start start_of_choice(const struct sequencer *sequencer, int64_t round) {
    return (struct item_start){{.item = sequencer->choice.item, .round = round},
                               .is_chosen = true,
                               .picture = sequencer->choice.picture};
}

/* ---- SEQUENCER_REPLACING ---- */

static bool is_same_item(const struct live_item *one, const struct live_item *other) {
    return one && other && one->item.identity == other->item.identity;
}

/* If the current item is still in the playlist, its visit goes on. If its scheduled time is over,
 * the item after it starts, as that item has been loaded. Otherwise the first item starts. */
static struct visit choose_visit(const struct sequencer *sequencer, int64_t time_ns) {
    const struct live_item *current = sequencer->current;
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

/* Whether the current item may stay when nothing else can play. A file that the owner has deleted
 * never stays. */
static bool is_worth_keeping(const struct sequencer *sequencer) {
    const struct live_item *current = sequencer->current;
    return current && live_item_shows_listed_files(current, sequencer->playlist) &&
           !current->is_withdrawn && state_of(sequencer, current) == FOLDER_OPEN;
}

/* For an item that spins without stops, the replacement loads the pictures of the moment at which
 * it was first wanted. If it kept asking for the latest pictures, slow imports would never catch
 * up. */
static void choose_replacement(struct sequencer *sequencer, int64_t time_ns) {
    struct visit visit = choose_visit(sequencer, time_ns);
    const struct live_item *earlier = sequencer->replacement, *current = sequencer->current;
    struct item_clock clock = current ? live_item_movement(current).clock : (struct item_clock){0};
    bool goes_on =
        current && playlist_find(sequencer->playlist, current->item.identity) == visit.item;
    /* It goes on from where its clock stands, which may be behind the show's. */
    int64_t from_ns = goes_on ? clock.zero_ns + item_clock_read(&clock, time_ns) : time_ns;
    if (!earlier || !current || clock.is_limited ||
        playlist_find(sequencer->playlist, earlier->item.identity) != visit.item)
        sequencer->replacement_elapsed_ns = from_ns - visit.start_ns;
    struct item_start start = {visit, sequencer->replacement_elapsed_ns,
                               .may_have_overrun = goes_on};
    if (goes_on)
        live_item_carry_on(current, sequencer->playlist, time_ns, &start);
    if (!current && sequencer->has_choice) {
        start = start_of_choice(sequencer, 0);
        visit_start_at(&start.visit, time_ns);
        sequencer->has_choice = false;
    }
    sequencer->replacement_starts_afresh = start.starts_afresh;
    put(&sequencer->replacement,
        live_item_create(sequencer->library, sequencer->playlist, sequencer->screens, start));
    sequencer->replacement_revision = sequencer->revision;
}

static unsigned replace(struct sequencer *sequencer, const struct moment *now) {
    if (!sequencer->playlist)
        return 0;
    if (sequencer->replacement_revision != sequencer->revision) {
        if (playlist_is_all_left_out(sequencer->playlist) && is_worth_keeping(sequencer)) {
            put(&sequencer->replacement, NULL);
            put(&sequencer->next, NULL);
            sequencer->state = SEQUENCER_STALLED;
            return 0;
        }
        choose_replacement(sequencer, now->time_ns);
    }
    struct live_item *replacement = sequencer->replacement, *current = sequencer->current;
    if (leave_out_failures(sequencer, replacement))
        return GO_ON;
    /* Until a new file has loaded, its entry still has the old file's asset. */
    if (live_item_is_loading(replacement) ||
        (sequencer->replacement_starts_afresh && live_item_is_pending(replacement)))
        return 0;

    /* When a folder's hours end, it gives way to the next folder as it would in the playlist. */
    if (current && !current->is_withdrawn && state_of(sequencer, current) != FOLDER_OPEN &&
        now->pace == PACE_RUNNING) {
        put(&sequencer->next, replacement);
        sequencer->replacement = NULL;
        sequencer->next_revision = sequencer->revision;
        begin_transition(sequencer, now->time_ns, false);
        return NEWS_PICTURE | GO_ON;
    }
    if (current && (!is_same_item(replacement, current) || sequencer->replacement_starts_afresh))
        visit_start_at(&replacement->visit, now->time_ns);
    /* Only the same item may lend stand-ins, or a picture would appear under the wrong caption. */
    if (current && !current->is_withdrawn && state_of(sequencer, current) == FOLDER_OPEN &&
        (is_same_item(replacement, current) || !replacement->item.identity))
        live_item_stand_in(replacement, current);
    if (now->pace != PACE_SEEKING) /* now, while the current item's entries are still loaded */
        live_item_change_pictures(replacement, sequencer->playlist, now);
    make_current(sequencer, &sequencer->replacement);
    sequencer->state = SEQUENCER_PLAYING;
    return NEWS_PICTURE | GO_ON;
}

/* ---- SEQUENCER_PLAYING ---- */

static int64_t transition_due_ns(const struct sequencer *sequencer) {
    const struct live_item *current = sequencer->current;
    struct timeline timeline = timeline_of(sequencer);
    int64_t visit_ns = current->visit_ns
                           ? current->visit_ns
                           : timeline.duration_ns(timeline.context, current->visit.item);
    return current->visit.start_ns + visit_ns - item_transition_ns(&current->item);
}

static int64_t next_movement_ns(const struct sequencer *sequencer) {
    struct movement movement = live_item_movement(sequencer->current);
    if (movement.is_under_way || sequencer->has_choice)
        return NEVER_NS;
    int64_t due_ns = MAX_OF(movement.due_ns, sequencer->paused_until_ns);
    if (!movement.is_last || !sequencer->next)
        return due_ns;
    int64_t given_up_ns = transition_due_ns(sequencer) + NEXT_ITEM_AWAITED_NS;
    return MAX_OF(due_ns, given_up_ns);
}

static void choose_next(struct sequencer *sequencer, const struct moment *now) {
    const struct live_item *current = sequencer->current;
    struct timeline timeline = timeline_of(sequencer);
    struct item_start start = {0};
    bool is_wanted = timeline_next(timeline, &current->visit, &start.visit) &&
                     (start.visit.item != current->visit.item || current->varies_by_visit) &&
                     (now->pace != PACE_SEEKING || now->time_ns >= transition_due_ns(sequencer));
    const struct choice *choice = &sequencer->choice;
    sequencer->has_choice =
        sequencer->has_choice && timeline.duration_ns(timeline.context, choice->item) > 0;
    if (sequencer->has_choice)
        start = start_of_choice(sequencer, current->visit.round);
    put(&sequencer->next,
        is_wanted || sequencer->has_choice
            ? live_item_create(sequencer->library, sequencer->playlist, sequencer->screens, start)
            : NULL);
    sequencer->next_revision = sequencer->revision;
    sequencer->is_choice_new = false;
}

static bool may_leave(const struct sequencer *sequencer, const struct moment *now) {
    struct movement movement = live_item_movement(sequencer->current);
    if (sequencer->wants_to_skip || sequencer->has_choice) /* a short turn is left to end first */
        return !movement.is_under_way || movement.due_ns - now->time_ns > LONGEST_TRANSITION_NS ||
               now->pace == PACE_STOPPED;
    return !now->is_steered && !movement.is_under_way &&
           now->time_ns >= MAX_OF(transition_due_ns(sequencer), sequencer->paused_until_ns);
}

static int64_t reading_ns(const struct live_item *live) {
    const char *caption = live->slots[live_item_position(live, live->visit.start_ns).slot].caption;
    return llround(text_reading_s(text_extent_of(caption ? caption : "")) * NS_PER_S);
}

static void leave_for_next(struct sequencer *sequencer, const struct moment *now) {
    struct live_item *next = sequencer->next;
    int64_t due_ns = transition_due_ns(sequencer), late_ns = now->time_ns - due_ns;
    /* A transition that is nearly on time counts from its due time, to avoid drift. */
    bool is_on_time = (late_ns >= 0 && late_ns < ON_TIME_NS) || now->pace == PACE_SEEKING;
    struct choice choice = sequencer->has_choice ? sequencer->choice : (struct choice){0};
    begin_transition(sequencer, is_on_time ? due_ns : now->time_ns, choice.is_backward);
    if (choice.is_visitors)
        sequencer->paused_until_ns = next->visit.start_ns + CHOICE_STAYS_NS + reading_ns(next);
    sequencer->wants_to_skip = sequencer->has_choice = false;
}

static unsigned play(struct sequencer *sequencer, const struct moment *now) {
    struct live_item *current = sequencer->current;
    if (leave_out_failures(sequencer, current) && live_item_has_lost_file(current)) {
        sequencer->state = SEQUENCER_REPLACING;
        return GO_ON;
    }
    /* Any other failure changes only pictures that are yet to come, so the item can play on. */
    bool is_next_stale = sequencer->next_revision != sequencer->revision;
    live_item_follow_playlist(current, sequencer->playlist, is_next_stale);
    if (is_next_stale || sequencer->is_choice_new)
        choose_next(sequencer, now);
    if (leave_out_failures(sequencer, sequencer->next))
        return GO_ON;

    bool is_seeking = now->pace == PACE_SEEKING;
    if (!is_seeking && live_item_change_pictures(current, sequencer->playlist, now))
        return NEWS_SLOTS | GO_ON;
    if (!sequencer->next) {
        sequencer->wants_to_skip = false;
    } else if (!live_item_is_pending(sequencer->next) && may_leave(sequencer, now)) {
        leave_for_next(sequencer, now);
        return NEWS_PICTURE | GO_ON;
    }
    if (is_seeking || now->is_steered || now->time_ns < next_movement_ns(sequencer))
        return 0;
    live_item_move_on(current, now->time_ns);
    return GO_ON;
}

/* ---- SEQUENCER_IN_TRANSITION ---- */

static unsigned run_transition(struct sequencer *sequencer, const struct moment *now) {
    bool is_up_to_date = sequencer->next_revision == sequencer->revision;
    if (is_up_to_date && leave_out_failures(sequencer, sequencer->next)) {
        /* The GPU has refused the next item. */
        bool may_stay = state_of(sequencer, sequencer->current) == FOLDER_OPEN;
        sequencer->state = may_stay ? SEQUENCER_PLAYING : SEQUENCER_REPLACING;
        sequencer->wants_to_skip =
            may_stay && sequencer->transition_start_ns < transition_due_ns(sequencer);
        return NEWS_PICTURE | GO_ON;
    }
    if (now->pace == PACE_STOPPED)
        visit_start_at(&sequencer->next->visit, now->time_ns);
    else if (now->time_ns < sequencer->transition_start_ns + sequencer->transition_ns)
        return 0;
    make_current(sequencer, &sequencer->next);
    sequencer->revision++;
    sequencer->state = is_up_to_date ? SEQUENCER_PLAYING : SEQUENCER_REPLACING;
    return NEWS_PICTURE | NEWS_NEXT_ITEM | GO_ON;
}

static unsigned step(struct sequencer *sequencer, const struct moment *now) {
    if (!sequencer->current)
        return replace(sequencer, now);
    struct movement movement = live_item_movement(sequencer->current);
    if (movement.is_under_way && now->time_ns >= movement.due_ns) {
        live_item_move_on(sequencer->current, now->time_ns);
        return NEWS_PICTURE | GO_ON; /* the one frame that is drawn at rest */
    }
    switch (sequencer->state) {
    case SEQUENCER_REPLACING:
        return replace(sequencer, now);
    case SEQUENCER_PLAYING:
        return play(sequencer, now);
    case SEQUENCER_IN_TRANSITION:
        return run_transition(sequencer, now);
    case SEQUENCER_STALLED:
        break;
    }
    return 0;
}

unsigned sequencer_run(struct sequencer *sequencer, const struct moment *now) {
    unsigned news = GO_ON;
    while (news & GO_ON)
        news = (news & ~GO_ON) | step(sequencer, now);
    return news;
}

int64_t sequencer_wake_ns(const struct sequencer *sequencer) {
    if (sequencer->state == SEQUENCER_IN_TRANSITION)
        return sequencer->transition_start_ns + sequencer->transition_ns;
    if (!sequencer->current)
        return NEVER_NS;
    struct movement movement = live_item_movement(sequencer->current);
    if (movement.is_under_way)
        return movement.due_ns;
    if (sequencer->state != SEQUENCER_PLAYING)
        return NEVER_NS;
    bool can_leave = sequencer->next && !live_item_is_pending(sequencer->next);
    int64_t transition_ns = can_leave
                                ? MAX_OF(transition_due_ns(sequencer), sequencer->paused_until_ns)
                                : NEVER_NS,
            movement_ns = next_movement_ns(sequencer);
    return MIN_OF(transition_ns, movement_ns);
}

bool sequencer_skip(struct sequencer *sequencer) {
    sequencer->wants_to_skip =
        sequencer->next || (sequencer->state == SEQUENCER_REPLACING && sequencer->playlist &&
                            timeline_of(sequencer).count > 1);
    return sequencer->wants_to_skip;
}

void sequencer_choose(struct sequencer *sequencer, struct choice choice) {
    sequencer->choice = choice;
    sequencer->has_choice = sequencer->is_choice_new = true;
}

bool sequencer_is_leaving(const struct sequencer *sequencer) {
    return sequencer->has_choice || sequencer->state == SEQUENCER_IN_TRANSITION;
}

/* The item that takes the screen before the current item moves again, or NULL. */
static const struct live_item *find_successor(const struct sequencer *sequencer,
                                              const struct moment *now) {
    if (sequencer->state == SEQUENCER_IN_TRANSITION)
        return sequencer->next;
    if (sequencer->replacement || !sequencer->current)
        return sequencer->replacement;
    struct movement movement = live_item_movement(sequencer->current);
    if (movement.is_under_way)
        return NULL;
    bool is_sent_on = sequencer->has_choice || sequencer->wants_to_skip;
    return is_sent_on || (movement.is_last && !now->is_steered) ? sequencer->next : NULL;
}

void sequencer_declare_needs(const struct sequencer *sequencer, const struct moment *now) {
    /* Once there is a replacement, what only the current item uses is no longer urgent. */
    live_item_prioritise(sequencer->replacement ? sequencer->replacement : sequencer->current,
                         PRIORITY_ON_SCREEN);
    live_item_prioritise(sequencer->next,
                         sequencer_is_leaving(sequencer) ? PRIORITY_ON_SCREEN : PRIORITY_NEXT_ITEM);
    const struct live_item *successor = find_successor(sequencer, now);
    if (sequencer->current)
        live_item_need_on_gpu(sequencer->current, now, successor);
    if (successor)
        live_item_need_on_gpu(successor, &(struct moment){.time_ns = now->time_ns}, true);
}

void sequencer_compose(const struct sequencer *sequencer, const struct viewport *viewport,
                       struct composition *composition) {
    *composition = (struct composition){0};
    live_item_compose(sequencer->current, viewport, &composition->scenes[0]);
    if (sequencer->state == SEQUENCER_IN_TRANSITION) {
        live_item_compose(sequencer->next, viewport, &composition->scenes[1]);
        composition->style = sequencer->style;
        composition->is_backward = sequencer->is_backward;
        composition->transition_start_ns = sequencer->transition_start_ns;
        composition->transition_ns = sequencer->transition_ns;
        for (struct cue *cue = composition->scenes[0].cues;
             cue < composition->scenes[0].cues + FACE_COUNT; cue++) {
            cue->end_ns = cue->is_held ? cue->end_ns : sequencer->transition_start_ns;
            cue->is_held = true;
        }
    }
}
