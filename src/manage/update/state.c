#include "update/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/image.h"
#include "base/log.h"
#include "store/durable.h"

static bool take_lock(struct state *state, bool may_wait, struct error *err) {
    char folder[PATH_MAX];
    if (!durable_make_folder(image_path(IMAGE_SYSTEMS, folder), err))
        return false;
    state->lock_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (state->lock_fd >= 0 && flock(state->lock_fd, LOCK_EX | (may_wait ? 0 : LOCK_NB)) == 0)
        return true;
    return error_system(err, errno == EWOULDBLOCK ? EBUSY : errno, "cannot open %s", folder);
}

struct state *state_open(bool may_wait, struct error *err) {
    char path[PATH_MAX];
    json_object *running = json_object_from_file(image_path(IMAGE_RELEASE, path));
    if (!running) {
        error_set(err, "cannot read %s; only an SD card image takes updates", path);
        return NULL;
    }
    struct state *state = g_new(struct state, 1);
    *state = (struct state){running, .lock_fd = -1};
    if (!take_lock(state, may_wait, err)) {
        state_close(state);
        return NULL;
    }
    state->json = json_object_from_file(image_path(IMAGE_UPDATE_STATE, path));
    if (!json_object_is_type(state->json, json_type_object)) {
        json_object_put(state->json);
        state->json = json_object_new_object();
    }
    state->saved = g_strdup(json_object_to_json_string(state->json));
    return state;
}

void state_close(struct state *state) {
    json_object_put(state->running);
    json_object_put(state->json);
    file_close(&state->lock_fd);
    g_free(state->saved);
    g_free(state);
}

bool state_save(struct state *state, struct error *err) {
    char path[PATH_MAX];
    const char *text = json_object_to_json_string(state->json);
    if (strcmp(text, state->saved) == 0)
        return true;
    if (!durable_write(image_path(IMAGE_UPDATE_STATE, path), text, strlen(text), 0644, err))
        return false;
    g_free(state->saved);
    state->saved = g_strdup(text);
    return true;
}

json_object *state_get(const struct state *state, const char *member) {
    return json_member(state->json, member);
}

void state_set(struct state *state, const char *member, json_object *release) {
    if (release)
        json_object_object_add(state->json, member, json_object_get(release));
    else
        json_object_object_del(state->json, member);
}

void state_note(struct state *state, json_object *release, const char *outcome, const char *format,
                ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *version = json_get_text(release, "version");
    g_autofree char *text = g_strdup_printf("The update to version %s %s.", version, rest);
    json_object *last = json_set_object(state->json, "last");
    json_set_text(last, "state", outcome);
    json_set_text(last, "version", version);
    json_set_text(last, "id", release_id(release));
    json_set_text(last, "text", text);
    log_info("%s", text);
}

void state_fail(struct state *state, json_object *release, const char *why) {
    json_object *failed = state_get(state, "failed");
    json_set_flag(failed ? failed : json_set_object(state->json, "failed"), release_id(release),
                  true);
    state_note(state, release, "failed", "failed, so the earlier system runs again: %s", why);
    state_set(state, "next", NULL);
}

bool state_has_failed(const struct state *state, json_object *release) {
    return json_get_flag(state_get(state, "failed"), release_id(release));
}

void state_adopt_running(struct state *state) {
    if (state_has_failed(state, state->running))
        json_object_object_del(state_get(state, "failed"), release_id(state->running));
    state_set(state, "current", state->running);
    state_set(state, "next", NULL);
    state_note(state, state->running, "installed", "succeeded");
}

static char *read_boot_id(void) {
    char path[PATH_MAX], *id = NULL;
    g_file_get_contents(image_path("/proc/sys/kernel/random/boot_id", path), &id, NULL, NULL);
    return id ? g_strchomp(id) : g_strdup("");
}

void state_add_try(struct state *state) {
    g_autofree char *boot = read_boot_id();
    json_object *next = state_get(state, "next");
    json_set_count(next, "tries", (int64_t)json_get_number(next, "tries") + 1);
    json_set_text(next, "chosen_in", boot);
}

bool state_is_try_from_this_boot(const struct state *state) {
    g_autofree char *boot = read_boot_id();
    return strcmp(json_get_text(state_get(state, "next"), "chosen_in"), boot) == 0;
}

const char *release_id(json_object *release) {
    return json_get_text(release, "id");
}

bool release_is_same(json_object *one, json_object *other) {
    return one && other && strcmp(release_id(one), release_id(other)) == 0;
}

/* A later build of the same version has Debian's later fixes. */
bool release_is_older(json_object *one, json_object *other) {
    int order = strverscmp(json_get_text(one, "version"), json_get_text(other, "version"));
    return order ? order < 0 : json_get_number(one, "built") < json_get_number(other, "built");
}
