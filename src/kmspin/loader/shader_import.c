#include "loader/shader_import.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "helper/child_job.h"
#include "loader/cache.h"
#include "loader/shader_record.h"
#include "loader/shader_text.h"

#define TRIAL_ALLOWED_S 60 /* a small board's compiler may take half of that */

struct bytes {
    char *start;
    size_t size;
};

static void append(struct bytes *bytes, const void *more, size_t size) {
    bytes->start = alloc_resized(bytes->start, bytes->size + size + 1, 1);
    memcpy(bytes->start + bytes->size, more, size);
    bytes->start[bytes->size += size] = '\0';
}

static void append_source(struct bytes *sources, const char *path, struct digest digest) {
    append(sources, &digest, sizeof digest);
    append(sources, path, strlen(path) + 1);
}

/* Returns a memfd with the flat file, or -1. */
static int write_flat(enum flat_kind kind, struct bytes body, struct bytes sources,
                      struct error *err) {
    struct flat_header header = {
        .kind = kind, .body_bytes = body.size, .sources_bytes = (uint32_t)sources.size};
    struct bytes file = {0};
    append(&file, &header, sizeof header);
    append(&file, body.start, body.size);
    append(&file, sources.start, sources.size);
    flat_seal(file.start, file.size);
    int fd = memfd_create("kmspin-shader", MFD_CLOEXEC);
    if (!file_write_all(fd, file.start, file.size)) {
        error_system(err, errno, "cannot load it");
        file_close(&fd);
    }
    free(file.start);
    return fd;
}

static struct asset *map_and_close(int fd, enum flat_kind kind, struct error *err) {
    struct asset *asset = fd >= 0 ? asset_map(fd, kind, err) : NULL;
    file_close(&fd);
    return asset;
}

/* The catalog of a shader that is shown alone. */
static struct asset *list(const char *path, struct error *err) {
    static const char tags[] = {TAG_FOLDER, TAG_CUBE, TAG_PICTURE, TAG_PAGE, TAG_FOLDER_END};
    struct bytes body = {0}, sources = {0};
    for (int i = 0; i < COUNT_OF(tags); i++) {
        const char *text = tags[i] == TAG_FOLDER || tags[i] == TAG_PICTURE ? path : "";
        append(&body, &tags[i], 1);
        append(&body, text, strlen(text) + 1);
    }
    append(&sources, "", 0);
    int fd = write_flat(FLAT_CATALOG, body, sources, err);
    free(body.start);
    free(sources.start);
    return map_and_close(fd, FLAT_CATALOG, err);
}

/* ---- The text ---- */

static bool read_from_zip(const struct helper_job *job, struct bytes *text, struct bytes *sources,
                          struct error *err) {
    struct helper_job own = *job;
    own.request = &(struct import_request){
        .kind = IMPORT_SHADER_TEXT, .subject = job->request->subject, .root = job->request->root};
    own.cache = "";
    struct asset *asset = map_and_close(helper_run(&own, err), FLAT_BYTES, err);
    if (!asset)
        return false;
    append(text, asset->file.body, asset->file.body_bytes);
    append(sources, asset->file.sources.records, asset->file.sources.size);
    asset_destroy(asset);
    return true;
}

static bool read_text(const struct helper_job *job, struct bytes *text, struct bytes *sources,
                      struct error *err) {
    const char *path = job->request->subject;
    if (path_on_disk(path, (char[PATH_MAX]){0}))
        return read_from_zip(job, text, sources, err);
    if (job->subject_bytes > SHADER_MAX_BYTES)
        error_set(err, "it is over the limit of %d kB for a shader", SHADER_MAX_BYTES / 1024);
    else
        text->start = file_read_text(path, SHADER_MAX_BYTES, &text->size, err);
    if (!text->start)
        return false;
    append_source(sources, path,
                  (struct digest){digest_bytes(text->start, text->size), (int64_t)text->size, 0});
    return true;
}

/* ---- Its size ---- */

static void fit(double aspect, int width_px, int height_px, struct picture_header *header) {
    double height = fmin(height_px, width_px / aspect);
    header->width_px = (uint32_t)CLAMP_TO(lround(height * aspect), 1, PICTURE_SIDE_MAX_PX);
    header->height_px = (uint32_t)CLAMP_TO(lround(height), 1, PICTURE_SIDE_MAX_PX);
}

static void fill(int width_px, int height_px, int most_px, struct picture_header *header) {
    fit((double)MAX_OF(width_px, 1) / MAX_OF(height_px, 1), MIN_OF(width_px, most_px),
        MIN_OF(height_px, most_px), header);
}

/* A shader takes any shape, so it fills whatever it is asked for. In the showroom it is square. */
static void choose_size(const struct import_request *request, struct picture_header *header) {
    const struct shaped_face_options *shaped = &request->shaped;
    if (request->kind == IMPORT_LIGHTING) {
        fit(1, 1, 1, header);
    } else if (request->kind == IMPORT_BACKDROP) {
        fill(request->box.width_px, request->box.height_px, FACE_SIDE_MAX_PX, header);
    } else if (request->kind == IMPORT_FACE) {
        fit((double)request->face.aspect / ASPECT_ONE, request->face.width_px,
            request->face.height_px, header);
    } else if (shaped->layout == LAYOUT_SHOWROOM) {
        header->traits.aspect = ASPECT_ONE;
        fit(1, MIN_OF(shaped->spaces[PLACING_SHOWROOM].width_px, FACE_SIDE_MAX_PX),
            shaped->spaces[PLACING_SHOWROOM].height_px, header);
    } else {
        header->traits.placing = PLACING_FULL;
        fill(shaped->spaces[PLACING_FULL].width_px, shaped->spaces[PLACING_FULL].height_px,
             shaped->side_max_px, header);
    }
}

/* ---- Its trial ---- */

static int write_picture(const struct picture_header *header, const char *text,
                         struct bytes sources, struct error *err) {
    struct bytes body = {0};
    append(&body, header, sizeof *header);
    append(&body, text, header->traits.shader.text_bytes);
    int fd = write_flat(FLAT_PICTURE, body, sources, err);
    free(body.start);
    return fd;
}

static bool run_trial(const struct helper_job *job, int picture_fd, struct shader_verdict *verdict,
                      struct error *err) {
    char *const arguments[] = {"kmspin-shader-trial", SHADER_TRIAL_ARGUMENT, NULL};
    struct child_end end;
    int fd = child_run(&(struct child_job){"/proc/self/exe", arguments, job->environment,
                                           picture_fd, TRIAL_ALLOWED_S, job->stop},
                       &end, err);
    if (fd < 0)
        return false;
    bool has_answered = pread(fd, verdict, sizeof *verdict, 0) == sizeof *verdict;
    file_close(&fd);
    if (has_answered)
        return true;
    if (*job->stop ||
        (end.is_in_time && WIFSIGNALED(end.status) && WTERMSIG(end.status) == SIGKILL))
        return error_temporary(err, "its trial was stopped, as it is when memory runs out");
    *verdict = (struct shader_verdict){.is_harmful = !end.is_in_time || WIFSIGNALED(end.status)};
    return true;
}

static bool judge(const struct helper_job *job, struct picture_header *header, const char *text,
                  struct bytes sources, struct error *err) {
    struct shader_traits *traits = &header->traits.shader;
    struct shader_history history = shader_record_read(traits);
    traits->cost = history.cost;
    if (history.is_banned)
        return error_set(err, SHADER_HARM);
    if (history.has_passed)
        return true;
    struct shader_verdict verdict;
    int fd = write_picture(header, text, sources, err);
    bool has_run = fd >= 0 && run_trial(job, fd, &verdict, err);
    file_close(&fd);
    if (!has_run)
        return false;
    if (verdict.is_harmful) {
        struct shader_suspect suspect;
        shader_record_suspect(traits, &suspect);
        shader_record_blame(&suspect, HARM_CERTAIN);
        return error_set(err, SHADER_HARM);
    }
    if (verdict.error.text[0])
        return shader_text_explain(text, &verdict.error, err);
    traits->cost = verdict.cost;
    if (verdict.cost.renderer_hash)
        shader_record_pass(traits);
    return true;
}

struct asset *shader_import(const struct helper_job *job, struct error *err) {
    const struct import_request *request = job->request;
    if (request->kind == IMPORT_FILE_CATALOG)
        return list(request->subject, err);
    struct picture_header header = {.traits.shader.is_lighting = request->kind == IMPORT_LIGHTING};
    struct shader_traits *traits = &header.traits.shader;
    struct bytes text = {0}, sources = {0};
    int fd = -1;
    if (read_text(job, &text, &sources, err)) {
        traits->text_hash = digest_bytes(text.start, text.size) + traits->is_lighting;
        traits->record_key = cache_key(hash_text(HASH_START, request->subject), request->subject);
        choose_size(request, &header);
        bool is_shader = shader_text_prepare(text.start, text.size, traits, err);
        traits->text_bytes = (uint32_t)strlen(text.start) + 1;
        if (is_shader && judge(job, &header, text.start, sources, err))
            fd = write_picture(&header, text.start, sources, err);
    }
    free(text.start);
    free(sources.start);
    return map_and_close(fd, FLAT_PICTURE, err);
}
