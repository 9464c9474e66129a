#include "fake/importer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

/* It reads its files as it starts, which is the worst case for a change that comes meanwhile. */
struct import_job {
    struct import_outcome outcome;
    char title[64];
    int64_t done_ns;
    struct import_job *next;
};

struct fake_file *fake_file_find(struct fake_importer *fake, const char *path) {
    for (int i = 0; i < FAKE_FILES_MAX; i++)
        if (strcmp(fake->files[i].path, path) == 0)
            return &fake->files[i];
    return NULL;
}

struct fake_file *fake_file_write(struct fake_importer *fake, const char *path, const char *text) {
    struct fake_file *file = fake_file_find(fake, path);
    if (!file && !(file = fake_file_find(fake, "")))
        abort();
    *file = (struct fake_file){.number = ++fake->last_number};
    text_format(file->path, sizeof file->path, "%s", path);
    text_format(file->text, sizeof file->text, "%s", text);
    return file;
}

uint32_t fake_picture_number(const struct picture *picture) {
    uint32_t number = 0;
    if (picture && picture->levels)
        memcpy(&number, picture->levels, sizeof number);
    return number;
}

uint32_t fake_model_number(const struct model *model) {
    return model ? model->header.source_triangles : 0;
}

uint32_t fake_text_number(const char *text) {
    return (uint32_t)hash_text(HASH_START, text);
}

static uint32_t number_of(const struct asset *asset) {
    if (asset->file.kind == FLAT_MODEL)
        return fake_model_number(&asset->model);
    return asset->file.kind == FLAT_PICTURE ? fake_picture_number(&asset->picture) : 0;
}

/* ---- Flat files ---- */

struct bytes {
    char all[8192];
    size_t size;
};

static void append(struct bytes *bytes, const void *more, size_t size) {
    if (bytes->size + size > sizeof bytes->all)
        abort();
    memcpy(bytes->all + bytes->size, more, size);
    bytes->size += size;
}

static void record(struct bytes *bytes, enum catalog_tag tag, const char *text) {
    append(bytes, &(char){(char)tag}, 1);
    append(bytes, text, strlen(text) + 1);
}

static int write_flat(enum flat_kind kind, const void *body, size_t size,
                      const struct bytes *notes) {
    struct flat_header header = {.magic = FLAT_MAGIC,
                                 .version = FLAT_VERSION,
                                 .kind = kind,
                                 .body_bytes = size,
                                 .notes_bytes = notes ? (uint32_t)notes->size : 0};
    int fd = memfd_create("fake", 0);
    if (!file_write_all(fd, &header, sizeof header) || !file_write_all(fd, body, size) ||
        (notes && !file_write_all(fd, notes->all, notes->size)))
        abort();
    return fd;
}

static struct asset *map_flat(int fd, enum flat_kind kind) {
    struct asset *asset = asset_map(fd, kind, &(struct error){0});
    if (!asset)
        abort();
    return asset;
}

static struct asset *make_asset(enum flat_kind kind, const void *body, size_t size,
                                const struct bytes *notes) {
    int fd = write_flat(kind, body, size, notes);
    struct asset *asset = map_flat(fd, kind);
    close(fd);
    return asset;
}

static struct asset *make_environment(void) {
    struct picture_header first = {
        .width_px = ENVIRONMENT_FULL_PX, .height_px = ENVIRONMENT_FULL_PX, .level_count = 1};
    struct picture_header second = {.width_px = 1, .height_px = 1, .level_count = 1};
    size_t size = sizeof first + (size_t)first.width_px * first.height_px * 4;
    static int fd = -1; /* it is large and always the same, so it is written only once */
    if (fd < 0) {
        char *body = alloc_zeroed(size + sizeof second + 4, 1);
        memcpy(body, &first, sizeof first);
        memcpy(body + size, &second, sizeof second);
        fd = write_flat(FLAT_ENVIRONMENT, body, size + sizeof second + 4, NULL);
        free(body);
    }
    return map_flat(fd, FLAT_ENVIRONMENT);
}

static struct asset *make_numbered(enum flat_kind kind, uint32_t number) {
    struct model_header model = {.source_triangles = number, .size.radius = 1};
    struct {
        struct picture_header header;
        uint32_t pixel;
    } picture = {{1, 1, 1, .traits.aspect = 0}, number};
    return kind == FLAT_MODEL ? make_asset(kind, &model, sizeof model, NULL)
                              : make_asset(kind, &picture, sizeof picture.header + 4, NULL);
}

/* ---- The listing ---- */

static int by_folder_and_name(const void *one, const void *other) {
    const char *paths[] = {((const struct fake_file *)one)->path,
                           ((const struct fake_file *)other)->path};
    int depth = (strchr(paths[0], '/') != strrchr(paths[0], '/')) -
                (strchr(paths[1], '/') != strrchr(paths[1], '/'));
    return depth ? depth : strcmp(paths[0], paths[1]);
}

static void complain(const struct fake_file *file, struct error *err) {
    error_set(err, "%s: the file is %s", file->path,
              file->state == FILE_CUT_SHORT ? "cut short" : "damaged");
}

static void list_files(const struct fake_file *files, int count, struct bytes *body,
                       struct bytes *notes) {
    bool has_cube = false;
    for (const struct fake_file *file = files; file < files + count; file++) {
        const char *name = path_name(file->path);
        if (strcmp(name, "kmspin.conf") == 0) {
            record(body, TAG_SETTINGS_PATH, file->path);
            record(body, TAG_SETTINGS, file->text);
            if (strstr(file->text, "schedule"))
                record(body, TAG_SCHEDULED, "");
        } else if (strcmp(name, "backdrop.png") == 0) {
            record(body, TAG_BACKDROP, file->path);
        } else if (strcmp(name, "caption.txt") == 0) {
            record(body, TAG_CAPTION, file->text);
        } else if (!path_is_model(name)) {
            if (!has_cube)
                record(body, TAG_CUBE, "");
            has_cube = true;
            record(body, TAG_PICTURE, file->path);
            if (strncmp(file->text, "of ", 3) == 0)
                record(body, TAG_OWN_CAPTION, file->text);
            if (strcmp(name, "front.png") == 0)
                record(body, TAG_FACE, "0");
            if (file->state == FILE_CUT_SHORT) {
                struct error err;
                complain(file, &err);
                record(body, TAG_BROKEN, "");
                char *packed = problem_pack(ABOUT(PROBLEM_UNPLAYABLE, file->path), err.text);
                append(notes, packed, strlen(packed) + 1);
                free(packed);
            }
        }
    }
    for (const struct fake_file *file = files; file < files + count; file++)
        if (path_is_model(file->path))
            record(body, TAG_MODEL, file->path);
}

static bool is_in(const struct fake_file *file, const char *folder) {
    char own[PATH_MAX];
    path_folder(file->path, own);
    return strcmp(own, folder) == 0;
}

static struct asset *make_catalog(const struct fake_importer *fake) {
    struct fake_file files[FAKE_FILES_MAX];
    int count = 0;
    for (int i = 0; i < FAKE_FILES_MAX; i++)
        if (strncmp(fake->files[i].path, "card/", 5) == 0)
            files[count++] = fake->files[i];
    qsort(files, (size_t)count, sizeof *files, by_folder_and_name);

    struct bytes body = {0}, notes = {0};
    record(&body, TAG_FOLDER, "card");
    for (int first = 0, end = 0; first < count; first = end) {
        char folder[PATH_MAX];
        path_folder(files[first].path, folder);
        while (end < count && is_in(&files[end], folder))
            end++;
        bool is_below = strcmp(folder, "card") != 0;
        if (is_below)
            record(&body, TAG_FOLDER, folder);
        list_files(files + first, end - first, &body, &notes);
        if (is_below)
            record(&body, TAG_FOLDER_END, "");
    }
    record(&body, TAG_FOLDER_END, "");
    return make_asset(FLAT_CATALOG, body.all, body.size, &notes);
}

/* ---- Jobs ---- */

static void kill_job(struct import_job *job) {
    asset_destroy(job->outcome.asset);
    job->outcome = (struct import_outcome){.kind = IMPORT_FAILED};
    error_temporary(&job->outcome.error, "%s: the decoder stopped", job->title);
}

static void import_file(struct fake_importer *fake, const struct import_request *request,
                        const struct asset *previous, struct import_job *job) {
    struct fake_file *file = fake_file_find(fake, request->subject);
    struct import_outcome *outcome = &job->outcome;
    if (file && previous && number_of(previous) == file->number) {
        outcome->kind = IMPORT_UNCHANGED;
        job->done_ns = fake->now_ns + NS_PER_MS;
        return;
    }
    outcome->kind = IMPORT_FAILED;
    if (!file) {
        error_system(&outcome->error, ENOENT, "%s: cannot open it", request->subject);
        return;
    }
    file->imports++;
    if (file->import_ns)
        job->done_ns = fake->now_ns + file->import_ns;
    if (file->kills > 0 || fake->is_out_of_memory) {
        file->kills -= file->kills > 0;
        kill_job(job);
    } else if (file->state != FILE_WHOLE) {
        complain(file, &outcome->error);
    } else {
        outcome->kind = IMPORT_DONE;
        outcome->asset = make_numbered(import_request_result(request), file->number);
        if (fake->asset_bytes)
            outcome->asset->file.body_bytes = fake->asset_bytes;
    }
}

static struct import_job *start(void *context, const struct import_request *request,
                                const struct asset *previous) {
    struct fake_importer *fake = context;
    struct import_job *job = alloc_zeroed(1, sizeof *job);
    bool is_listing = request->kind == IMPORT_CATALOG;
    text_format(job->title, sizeof job->title, "%s", import_request_title(request));
    job->done_ns = fake->now_ns + (is_listing ? fake->listing_ns : fake->import_ns);
    job->next = fake->jobs;
    fake->jobs = job;
    fake->imports++;
    if (request->kind == IMPORT_FILE_CATALOG) {
        job->outcome.kind = IMPORT_FAILED; /* which the show can do without */
    } else if (!is_listing && import_request_names_path(request)) {
        import_file(fake, request, previous, job);
    } else if (previous) {
        job->outcome.kind = IMPORT_UNCHANGED;
        job->done_ns = fake->now_ns + NS_PER_MS;
    } else if (is_listing ? fake->cannot_list : fake->is_out_of_memory) {
        kill_job(job);
    } else {
        job->outcome.asset = is_listing ? make_catalog(fake)
                             : request->kind == IMPORT_ENVIRONMENT
                                 ? make_environment()
                                 : make_numbered(FLAT_PICTURE, fake_text_number(request->subject));
    }
    return job;
}

static void cancel(void *context, struct import_job *job) {
    struct import_job **link = &((struct fake_importer *)context)->jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    asset_destroy(job->outcome.asset);
    free(job);
}

static bool finish(void *context, struct import_job *job, struct import_outcome *outcome) {
    if (((struct fake_importer *)context)->now_ns < job->done_ns)
        return false;
    *outcome = job->outcome;
    job->outcome.asset = NULL;
    cancel(context, job);
    return true;
}

struct importer fake_importer(struct fake_importer *fake) {
    return (struct importer){fake, start, finish, cancel};
}

int64_t fake_importer_wake_ns(const struct fake_importer *fake) {
    int64_t wake_ns = NEVER_NS;
    for (const struct import_job *job = fake->jobs; job; job = job->next)
        wake_ns = MIN_OF(wake_ns, job->done_ns);
    return wake_ns;
}

void fake_importer_kill(struct fake_importer *fake) {
    for (struct import_job *job = fake->jobs; job; job = job->next) {
        kill_job(job);
        job->done_ns = fake->now_ns;
    }
}

/* ---- The GPU, which takes two steps over each upload ---- */

static void note_on_gpu(struct fake_importer *fake, const struct asset *asset, bool is_on_gpu) {
    if (asset->file.kind == FLAT_PICTURE && number_of(asset) < FAKE_FILES_MAX)
        fake->is_on_gpu[number_of(asset)] = is_on_gpu;
}

static bool upload(void *context, const struct import_request *, const struct asset *asset,
                   bool *is_done, struct error *err) {
    struct fake_importer *fake = context;
    for (int i = 0; asset->file.kind != FLAT_CATALOG && i < FAKE_FILES_MAX; i++)
        if (fake->files[i].is_too_big && fake->files[i].number == number_of(asset))
            return error_system(err, ENOMEM, "the GPU cannot hold it");
    *is_done = asset->file.kind == FLAT_CATALOG || ++fake->upload_steps % 2 == 0;
    note_on_gpu(fake, asset, *is_done);
    return true;
}

static void forget(void *context, const struct asset *asset) {
    note_on_gpu(context, asset, false);
}

struct uploader fake_uploader(struct fake_importer *fake) {
    return (struct uploader){.context = fake, .upload = upload, .forget = forget};
}
