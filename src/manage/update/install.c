#include "update/install.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/image.h"
#include "base/log.h"
#include "store/durable.h"
#include "update/abilities.h"
#include "update/choice.h"
#include "update/drive.h"
#include "update/update_file.h"

#define INCOMING IMAGE_SYSTEMS "/" HIDDEN_PREFIX "incoming"
#define MEGABYTE 1'000'000
/* More than the reserve of the owner's store, which is on the same partition. */
#define DATA_SPARE_BYTES (INT64_C(48) * MEGABYTE)
#define DRIVE_SPARE_BYTES (INT64_C(1) * MEGABYTE)

struct job {
    struct state *state;
    json_object *manifest;
    bool is_by_hand, may_be_older;
    const char *code; /* of the answer, unless the error's own code gives it */
    struct error *err;
};

static bool answer(struct job *job, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);
static bool answer(struct job *job, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    job->code = code;
    return error_set(job->err, "%s", text);
}

static bool answer_waiting(struct job *job) {
    return answer(job, "waiting", "version %s is installed, and starts at the next restart",
                  json_get_text(job->manifest, "version"));
}

static void read_order(struct job *job) {
    char line[16] = "";
    for (char *at = line; at < line + sizeof line - 1; at++)
        if (read(STDIN_FILENO, at, 1) != 1 || *at == '\n')
            break;
    job->may_be_older = strcmp(line, "older\n") == 0;
    job->is_by_hand = job->may_be_older || strcmp(line, "by-hand\n") == 0;
}

static bool is_for_this_board(struct job *job, json_object *running) {
    const char *board = json_get_text(job->manifest, "board"),
               *own = json_get_text(running, "board");
    return strcmp(board, own) == 0 ||
           answer(job, "other_board", "the update is for the board %s; this board needs one for %s",
                  board, own);
}

static bool is_wanted(struct job *job) {
    json_object *manifest = job->manifest, *running = job->state->running,
                *next = state_get(job->state, "next");
    const char *version = json_get_text(manifest, "version");
    if (!is_for_this_board(job, running))
        return false;
    if (release_is_same(manifest, running))
        return answer(job, "running", "version %s is running already", version);
    if (release_is_same(manifest, next))
        return choice_apply(job->state, job->err) && answer_waiting(job);
    if (!job->is_by_hand && state_has_failed(job->state, manifest))
        return answer(job, "failed_before",
                      "version %s has failed on this board; to try it again, install it from the "
                      "board's page",
                      version);
    json_object *newest = next && !release_is_older(next, running) ? next : running;
    return job->may_be_older || !release_is_older(manifest, newest) ||
           answer(job, "older", "this build of version %s is older than the board's build of %s",
                  version, json_get_text(newest, "version"));
}

static bool is_system_file(json_object *file) {
    return strcmp(json_get_text(file, "name"), SYSTEM_FILE) == 0;
}

static int lacking_megabytes(const char *folder, int64_t bytes) {
    struct statvfs space = {0};
    statvfs(folder, &space);
    int64_t lacking = bytes - (int64_t)space.f_bavail * (int64_t)space.f_frsize;
    return lacking > 0 ? (int)(lacking / MEGABYTE + 1) : 0;
}

static bool has_space(struct job *job) {
    int64_t all_bytes = DATA_SPARE_BYTES, drive_bytes = DRIVE_SPARE_BYTES;
    json_object *file;
    for (size_t i = 0; (file = json_element(job->manifest, "files", i)); i++) {
        all_bytes += (int64_t)json_get_number(file, "bytes");
        drive_bytes += is_system_file(file) ? 0 : (int64_t)json_get_number(file, "bytes");
    }
    char systems[PATH_MAX];
    g_autofree char *drive = drive_path("");
    int on_data = lacking_megabytes(image_path(IMAGE_SYSTEMS, systems), all_bytes),
        on_drive = lacking_megabytes(drive, drive_bytes);
    if (on_data)
        return answer(job, "no_space",
                      "the board needs %d MB more free space; on its page, empty the trash or "
                      "remove earlier versions under History",
                      on_data);
    return !on_drive ||
           answer(job, "no_space",
                  "the KMSPIN drive needs %d MB more free space; put the SD card in a computer, "
                  "and take some files off it",
                  on_drive);
}

static bool place_files(const struct job *job, const char *incoming) {
    const char *id = release_id(job->manifest);
    char systems[PATH_MAX];
    g_autofree char *system =
        g_strdup_printf("%s/%s.squashfs", image_path(IMAGE_SYSTEMS, systems), id);
    bool ok = true;
    json_object *file;
    for (size_t i = 0; ok && (file = json_element(job->manifest, "files", i)); i++) {
        const char *name = json_get_text(file, "name");
        g_autofree char *from = g_build_filename(incoming, name, NULL),
                        *to = g_build_filename(KERNELS, id, name, NULL);
        ok = is_system_file(file) ? durable_rename(from, system, job->err)
                                  : drive_copy(from, to, job->err);
    }
    return ok;
}

/* The firmware is told last, once everything that it will need is on the disk. */
static bool make_next(struct job *job, const char *incoming) {
    struct state *state = job->state;
    if (!choice_remove_others(state, job->err) || !place_files(job, incoming)) {
        choice_remove_others(state, &(struct error){0});
        return false;
    }
    json_object_object_del(job->manifest, "files");
    abilities_note(json_set_object(job->manifest, "needs"));
    state_set(state, "next", job->manifest);
    state_add_try(state);
    state_note(state, job->manifest, "waiting", "is installed, and starts at the next restart");
    return state_save(state, job->err) && choice_apply(state, job->err) &&
           choice_remove_others(state, job->err);
}

static void install(struct job *job) {
    char incoming[PATH_MAX];
    install_discard_unfinished();
    image_path(INCOMING, incoming);
    if (is_wanted(job) && has_space(job) &&
        update_file_unpack(STDIN_FILENO, job->manifest, incoming, job->err) &&
        make_next(job, incoming))
        answer_waiting(job);
    install_discard_unfinished();
}

void install_discard_unfinished(void) {
    char folder[PATH_MAX];
    g_autoptr(GDir) listing = g_dir_open(image_path(IMAGE_SYSTEMS, folder), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, HIDDEN_PREFIX))
            durable_remove_all(path);
    }
}

static const char *code_of(const struct error *err) {
    return err->code == EBADMSG   ? "bad_file"
           : err->code == ENODATA ? "cut_short"
           : err->code == ENOSPC  ? "no_space"
                                  : "failed";
}

void install_serve(void) {
    struct error err;
    struct job job = {.err = &err};
    read_order(&job);
    g_autoptr(json_object) manifest = job.manifest = update_file_read_manifest(STDIN_FILENO, &err);
    bool is_on_trial = image_has(IMAGE_TRIAL_MARK);
    g_autoptr(state_handle) state = job.state =
        manifest && !is_on_trial ? state_open(false, &err) : NULL;
    if (state)
        install(&job);
    else if (manifest && (is_on_trial || err.code == EBUSY))
        answer(&job, "busy", "the board is %s another update; try again in a few minutes",
               is_on_trial ? "trying" : "installing");
    drive_finish();

    g_autoptr(json_object) reply = json_object_new_object();
    json_set_text(reply, "code", job.code ? job.code : code_of(&err));
    json_set_text(reply, "text", err.text);
    if (!job.code && err.code != ENODATA)
        log_warn("an update was not installed: %s", err.text);
    json_print(reply);
}
