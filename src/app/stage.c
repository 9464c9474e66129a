#include "app/stage.h"

#include <stdlib.h>

#include "assets/builtin.h"
#include "base/clock.h"
#include "base/log.h"

struct cast {
    struct look look;
    enum picture_kind kinds[FACE_COUNT];
    struct entry *faces[FACE_COUNT];
};

struct stage {
    const struct options *options;
    struct library *library;
    struct cast shown, coming;
    bool has_scene, is_loading;
    struct scene scene;
    struct problems problems;
};

struct stage *stage_create(const struct options *options, const struct library_hooks *hooks) {
    struct stage *stage = alloc_zeroed(1, sizeof *stage);
    stage->options = options;
    stage->library = library_create(hooks);
    return stage;
}

void stage_destroy(struct stage *stage) {
    if (!stage)
        return;
    library_destroy(stage->library);
    problems_clear(&stage->problems);
    free(stage);
}

static void dismiss(struct stage *stage, struct cast *cast) {
    for (int face = 0; face < FACE_COUNT; face++)
        library_give_back(stage->library, cast->faces[face]);
    *cast = (struct cast){0};
}

void stage_load(struct stage *stage, const struct config *config) {
    const char *content = stage->options->content ? stage->options->content : config->content_path;
    dismiss(stage, &stage->coming);
    stage->coming.look = config->look;
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct picture_setting *own = &config->faces[face];
        const struct picture_setting *setting = own->kind ? own : &config->texture;
        bool from_content = content[0] && !own->kind;
        stage->coming.kinds[face] = from_content ? PICTURE_FILE : setting->kind;
        if (stage->coming.kinds[face] == PICTURE_FILE) {
            struct import_request request =
                import_request_face(from_content ? content : setting->path, config->fit);
            stage->coming.faces[face] = library_borrow(stage->library, &request);
        }
    }
    library_refresh(stage->library, true);
    stage->is_loading = true;
}

int stage_fd(const struct stage *stage) {
    return library_fd(stage->library);
}

int64_t stage_wake_ns(const struct stage *stage) {
    int64_t wake_ns = library_wake_ns(stage->library);
    return stage->is_loading && wake_ns == NEVER_NS ? 0 : wake_ns;
}

static void swap_casts(struct stage *stage) {
    problems_clear(&stage->problems);
    for (int face = 0; face < FACE_COUNT; face++) {
        struct entry **entry = &stage->coming.faces[face], *old = stage->shown.faces[face];
        if (*entry && (*entry)->has_failed &&
            problems_add(&stage->problems, "%s", (*entry)->error.text))
            log_error("%s", (*entry)->error.text);
        if (*entry && !(*entry)->asset && old) {
            stage->shown.faces[face] = *entry;
            *entry = old;
        }
    }
    dismiss(stage, &stage->shown);
    stage->shown = stage->coming;
    stage->coming = (struct cast){0};
    stage->has_scene = true;
    stage->is_loading = false;
}

bool stage_run(struct stage *stage, int64_t now_ns) {
    bool changed = library_run(stage->library, now_ns);
    if (stage->is_loading && library_wake_ns(stage->library) == NEVER_NS) {
        swap_casts(stage);
        changed = true;
    }
    stage->scene.look = stage->shown.look;
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct entry *entry = stage->shown.faces[face];
        if (entry && entry->asset)
            stage->scene.faces[face] = &entry->asset->picture;
        else
            stage->scene.faces[face] =
                stage->shown.kinds[face] == PICTURE_NONE ? NULL : builtin_picture();
    }
    return changed;
}

void stage_finish_loading(struct stage *stage) {
    while (stage_is_loading(stage)) {
        clock_wait(stage_fd(stage), stage_wake_ns(stage));
        stage_run(stage, clock_now_ns());
    }
}

bool stage_is_loading(const struct stage *stage) {
    return stage->is_loading;
}

const struct problems *stage_problems(const struct stage *stage) {
    return &stage->problems;
}

const struct scene *stage_scene(const struct stage *stage) {
    return stage->has_scene ? &stage->scene : NULL;
}
