#include "app/cast.h"

#include <stdlib.h>

#include "assets/builtin.h"
#include "show/turns.h"

static struct entry *borrow_face(const struct cast *cast, const char *path) {
    struct import_request request =
        import_request_face(path, cast->act.config.fit, cast->detail_px);
    return library_borrow(cast->library, &request);
}

/* NULL for a face that takes turns. */
static const struct picture_setting *fixed_picture(const struct cast *cast, int face) {
    const struct config *config = &cast->act.config;
    if (config->faces[face].kind)
        return &config->faces[face];
    return cast->act.picture_count > 0 ? NULL : &config->texture;
}

struct cast *cast_create(struct library *library, const struct programme *programme,
                         const struct visit *visit, const struct screens *screens) {
    struct cast *cast = alloc_zeroed(1, sizeof *cast);
    cast->library = library;
    cast->visit = *visit;
    programme_act(programme, visit->item, &cast->act);
    const struct config *config = &cast->act.config;
    for (int i = 0; i < screens->count; i++) {
        int detail_px = scene_face_px(&config->look, &screens->viewports[i]);
        cast->detail_px = MAX_OF(cast->detail_px, detail_px);
    }

    if (config->model[0]) {
        struct model_budget budget =
            screens->budget.triangles ? screens->budget : model_budget_for("", true);
        if (config->max_triangles > 0)
            budget.triangles = (int)config->max_triangles;
        struct import_request request =
            import_request_model(config->model, cast->act.root, config->up, budget);
        cast->model = library_borrow(library, &request);
        cast->act.picture_count = 0;
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct picture_setting *fixed = fixed_picture(cast, face);
        if (!cast->model && fixed && fixed->kind == PICTURE_FILE)
            cast->faces[face] = borrow_face(cast, fixed->path);
        cast->turns[face] = -1;
    }
    lettering_set(&cast->caption, library, config->caption, false, screens);
    return cast;
}

void cast_destroy(struct cast *cast) {
    if (!cast)
        return;
    for (int face = 0; face < FACE_COUNT; face++) {
        library_give_back(cast->library, cast->faces[face]);
        library_give_back(cast->library, cast->waiting[face]);
    }
    library_give_back(cast->library, cast->model);
    lettering_set(&cast->caption, cast->library, "", false, NULL);
    free(cast);
}

static struct turns turns_of(const struct cast *cast) {
    struct turns turns = {&cast->act.config.look, cast->act.picture_count, {0}};
    for (int face = 0; face < FACE_COUNT; face++)
        turns.is_taken[face] = fixed_picture(cast, face) != NULL;
    return turns;
}

static bool is_hidden(const struct cast *cast, int face, int64_t time_ns,
                      const struct nudge *nudge) {
    struct scene scene = {.look = cast->act.config.look, .zero_ns = cast->visit.zero_ns};
    return !nudge || scene_hides_face(&scene, nudge, face, time_ns);
}

bool cast_update(struct cast *cast, const struct programme *programme, int64_t time_ns,
                 const struct nudge *nudge) {
    struct turns turns = turns_of(cast);
    bool changed = false;
    for (int face = 0; face < FACE_COUNT; face++) {
        struct entry **waiting = &cast->waiting[face];
        if (turns.is_taken[face])
            continue;
        /* An import that is under way is left to finish, or a fast spin would starve them all. */
        int turn = turns_picture(&turns, face, time_ns - cast->visit.zero_ns, cast->visit.round);
        if (turn != cast->turns[face] && !*waiting) {
            cast->turns[face] = turn;
            *waiting = borrow_face(cast, programme_picture(programme, cast->visit.item, turn));
        }
        if (*waiting && (*waiting)->asset && is_hidden(cast, face, time_ns, nudge)) {
            library_give_back(cast->library, cast->faces[face]);
            cast->faces[face] = *waiting;
            *waiting = NULL;
            changed = true;
        }
    }
    return changed;
}

/* All of its entries but the caption's; some are NULL. */
#define ENTRY_COUNT (2 * FACE_COUNT + 1)
static const struct entry *entry_at(const struct cast *cast, int index) {
    if (index < FACE_COUNT)
        return cast->faces[index];
    return index < 2 * FACE_COUNT ? cast->waiting[index - FACE_COUNT] : cast->model;
}

static bool is_lost(const struct entry *entry) {
    return entry && !entry->is_pending && !entry->asset;
}

void cast_recount(struct cast *cast, const struct programme *programme) {
    int count = programme_picture_count(programme, cast->visit.item);
    cast->act.picture_count = MIN_OF(cast->act.picture_count, count);
    for (int face = 0; face < FACE_COUNT; face++) {
        cast->turns[face] = -1;
        if (is_lost(cast->waiting[face])) {
            library_give_back(cast->library, cast->waiting[face]);
            cast->waiting[face] = NULL;
        }
    }
}

bool cast_is_ready(const struct cast *cast) {
    for (int i = 0; i < ENTRY_COUNT; i++)
        if (entry_at(cast, i) && entry_at(cast, i)->is_pending)
            return false;
    return lettering_is_ready(&cast->caption);
}

const char *cast_next_failure(const struct cast *cast, int *index) {
    while (*index < ENTRY_COUNT)
        if (is_lost(entry_at(cast, (*index)++)))
            return entry_at(cast, *index - 1)->request.subject;
    return NULL;
}

static void take_over(struct cast *cast, struct entry **own, const struct entry *good) {
    library_give_back(cast->library, *own);
    *own = good ? library_borrow(cast->library, &good->request) : NULL;
}

void cast_fall_back(struct cast *cast, const struct cast *before) {
    bool lost_model = is_lost(cast->model);
    for (int face = 0; face < FACE_COUNT; face++)
        if (lost_model || is_lost(cast->faces[face]))
            take_over(cast, &cast->faces[face], before->faces[face]);
    if (lost_model)
        take_over(cast, &cast->model, before->model);
}

void cast_report(const struct cast *cast, struct problems *problems) {
    for (int i = 0; i < ENTRY_COUNT; i++)
        library_report(entry_at(cast, i), problems);
    lettering_report(&cast->caption, problems);
}

bool cast_needs_visits(const struct cast *cast) {
    struct turns turns = turns_of(cast);
    return turns_need_visits(&turns);
}

void cast_scene(const struct cast *cast, const struct viewport *viewport, struct scene *scene) {
    *scene = (struct scene){.look = cast->act.config.look,
                            .caption = lettering_for(&cast->caption, viewport),
                            .zero_ns = cast->visit.zero_ns};
    if (cast->model && cast->model->asset) {
        scene->model = &cast->model->asset->model;
        scene->model_radius = scene->model->header.radius;
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct picture_setting *fixed = fixed_picture(cast, face);
        if (cast->faces[face] && cast->faces[face]->asset)
            scene->faces[face] = &cast->faces[face]->asset->picture;
        else if (!fixed || fixed->kind != PICTURE_NONE)
            scene->faces[face] = builtin_picture();
    }
}
