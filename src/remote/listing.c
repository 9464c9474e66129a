/* The list of files with their problems, and their thumbnails. */
#include <fcntl.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "remote/api.h"
#include "remote/content.h"
#include "remote/survey.h"
#include "remote/thumbnails.h"

#define LIST_WAITS_NS (2 * NS_PER_S)
#define THUMBNAIL_WAITS_NS (120 * NS_PER_S)
/* A larger one would take memory from the one on screen. kmspin tells of it when its turn comes. */
#define MODEL_TRIED_MAX_BYTES (8 << 20)

static bool is_worth_trying(const struct surveyed_file *file) {
    return file->sample &&
           (!path_is_model(file->sample) || file->entry->bytes <= MODEL_TRIED_MAX_BYTES);
}

/* A model or a drawing may be mended by another file's coming. */
static struct thumbnail_wish wish_for(const struct survey *survey, const struct surveyed_file *file,
                                      bool is_urgent) {
    bool needs_others = path_has_extension(
        file->entry->path, (const char *const[]){".gltf", ".obj", ".ply", ".svg", NULL});
    uint64_t version =
        hash_text(file->entry->version + (needs_others ? survey->version : 0), file->sample);
    return (struct thumbnail_wish){survey->top, file->sample, version, is_urgent};
}

/* What the running kmspin has found, by file. */
static GHashTable *problems_on_screen(const struct survey *survey) {
    GHashTable *found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    const char *top = json_get_text(json_member(status, "content"), "path");
    json_object *problem;
    for (size_t i = 0;
         file_is_same(top, survey->top) && (problem = json_element(status, "problems", i)); i++) {
        const char *text = json_object_get_string(problem);
        struct surveyed_file *file = survey_find(survey, top, text);
        if (file && strcmp(file->kind, "picture") != 0) /* whose thumbnail is surer news */
            g_hash_table_insert(found, file, g_strconcat(survey->top, text + strlen(top), NULL));
    }
    return found;
}

/* Without the folders above the content, or the file's own name in front. */
static void set_problem(json_object *row, const struct survey *survey,
                        const struct surveyed_file *file, const char *problem) {
    g_autofree char *own = g_strconcat(file->entry->path, ": ", NULL),
                    *top = g_build_filename(survey->top, "/", NULL);
    g_autoptr(GString) text = g_string_new(problem);
    g_string_replace(text, top, "", 0);
    json_set_text(row, "problem", text->str + (g_str_has_prefix(text->str, own) ? strlen(own) : 0));
}

static void describe(json_object *row, const struct survey *survey,
                     const struct surveyed_file *file) {
    json_set_text(row, "path", file->entry->path);
    json_set_count(row, "bytes", file->entry->bytes);
    json_set_text(row, "kind", file->kind);
    if (file->caption)
        json_object_object_add(row, "caption",
                               json_object_new_string(file->caption)); /* with its lines */
    g_autofree char *version =
        file->sample && !path_is_model(file->sample)
            ? g_strdup_printf("%" G_GINT64_MODIFIER "x", wish_for(survey, file, false).version)
            : NULL;
    if (version)
        json_set_text(row, "thumbnail", version);
}

void listing_get(struct request *request) {
    struct error err;
    g_autoptr(survey_handle) survey = survey_take(request->remote, &err);
    if (!survey) {
        reply_failure(request, &err);
        return;
    }
    g_autoptr(GHashTable) on_screen = problems_on_screen(survey);
    json_object *list = json_object_new_array();
    int64_t until_ns = clock_now_ns() + LIST_WAITS_NS;
    for (const struct surveyed_file *file = survey->files; file->entry; file++) {
        if (file->entry->is_folder)
            continue;
        json_object *row = json_append_object(list);
        describe(row, survey, file);
        bool is_tried = !file->problem && is_worth_trying(file);
        g_autofree char *found = is_tried
                                     ? thumbnails_await(request->remote->thumbnails,
                                                        wish_for(survey, file, false), until_ns)
                                     : NULL;
        const char *problem = file->problem       ? file->problem
                              : found && found[0] ? found
                                                  : g_hash_table_lookup(on_screen, file);
        if (problem)
            set_problem(row, survey, file, problem);
        if (is_tried && !found)
            json_set_flag(row, "checking", true);
    }
    reply_json(request, MHD_HTTP_OK, list);
}

void listing_get_thumbnail(struct request *request) {
    g_autofree char *path = content_resolve_existing(request, G_FILE_TEST_IS_REGULAR);
    struct error err;
    g_autoptr(survey_handle) survey =
        path ? survey_recall(request->remote, request->path, &err) : NULL;
    if (!survey) {
        if (path)
            reply_failure(request, &err);
        return;
    }
    const struct surveyed_file *file = g_hash_table_lookup(survey->by_path, request->path);
    struct stat info;
    int fd = -1;
    if (file && file->sample && !path_is_model(file->sample)) {
        struct thumbnail_wish wish = wish_for(survey, file, true);
        g_autofree char *found = thumbnails_await(request->remote->thumbnails, wish,
                                                  clock_now_ns() + THUMBNAIL_WAITS_NS);
        g_autofree char *made = thumbnails_file(request->remote->thumbnails, wish.version);
        fd = found ? file_open_regular(made, &info, &err) : -1;
    }
    if (fd < 0) {
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "%s has no thumbnail", request->path);
        return;
    }
    struct MHD_Response *response = MHD_create_response_from_fd64((uint64_t)info.st_size, fd);
    if (MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "version"))
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "private, max-age=3600");
    reply_with(request, MHD_HTTP_OK, "image/webp", response);
}
