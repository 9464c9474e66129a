/* The list of files, with their problems. */
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "content/names.h"
#include "remote/content.h"
#include "remote/handlers/handlers.h"
#include "remote/pictures/wanted.h"

#define LIST_WAITS_NS (2 * NS_PER_S)
/* Importing a larger model here would take memory from the model on screen. The player reports the
 * problems of such a model when it loads the model. */
#define MODEL_TRIED_MAX_BYTES (8 << 20)

static bool is_worth_trying(const struct listed_file *file) {
    return file->sample && !path_is_shader(file->sample) &&
           (!path_is_model(file->sample) || file->entry->bytes <= MODEL_TRIED_MAX_BYTES);
}

/* Maps each file to its entry in the problem_details of the player's status. */
static GHashTable *problems_on_screen(const struct listing *listing, json_object *status) {
    GHashTable *found = g_hash_table_new(NULL, NULL);
    const char *top = json_get_text(json_member(status, "content"), "path");
    json_object *problem;
    for (size_t i = 0;
         file_is_same(top, listing->top) && (problem = json_element(status, "problem_details", i));
         i++) {
        struct listed_file *file = listing_find(listing, top, json_get_text(problem, "path"));
        /* A picture's thumbnail gives a more recent answer than the player does. It says nothing of
         * the rest of a video, or of a shader. */
        if (file && (strcmp(file->kind, "picture") != 0 || name_is_video(file->entry->path) ||
                     path_is_shader(file->entry->path)))
            g_hash_table_insert(found, file, problem);
    }
    return found;
}

/* Paths in the text are made relative to the content folder. The text names the file only where
 * that adds something: with a line number, or for a picture in a zip. */
static void set_problem(json_object *row, const char *top, const struct listed_file *file,
                        json_object *problem) {
    g_autofree char *above = g_build_filename(top, "/", NULL),
                    *own = g_build_filename(top, file->entry->path, NULL);
    const char *path = json_get_text(problem, "path");
    int line = (int)json_get_number(problem, "line");
    g_autoptr(GString) text = g_string_new(NULL);
    if (line)
        g_string_printf(text, "%s:%d: ", path, line);
    else if (path[0] && strcmp(path, own) != 0)
        g_string_printf(text, "%s: ", path);
    g_string_replace(g_string_append(text, json_get_text(problem, "message")), above, "", 0);
    json_set_text(row, "problem", text->str);
    json_set_text(row, "problem_code", json_get_text(problem, "code"));
    json_set_count(row, "problem_line", line);
}

static void describe(json_object *row, const struct listing *listing,
                     const struct listed_file *file) {
    json_set_text(row, "path", file->entry->path);
    json_set_count(row, "bytes", file->entry->bytes);
    json_set_text(row, "kind", file->kind);
    listing_describe_caption(file, row);
    if (file->page_count > 1)
        json_set_count(row, "pages", file->page_count);
    if (file->clip_ns)
        json_set_number(row, "seconds", (double)file->clip_ns / NS_PER_S);
    if (file->owner)
        json_set_text(row, "used_by", listing_inner(listing, file->owner));
    if (file->note) {
        g_autofree char *above = g_build_filename(listing->top, "/", NULL);
        g_autoptr(GString) note = g_string_new(file->note);
        g_string_replace(note, above, "", 0);
        json_set_text(row, "left_out", note->str);
    }
}

/* Has the helper import the file, and adds the result to the row. Returns whether the file has a
 * problem. */
static bool try_file(json_object *row, struct remote *remote, const struct listing *listing,
                     const struct listed_file *file, int64_t until_ns) {
    struct problems found = {0};
    struct thumbnail_state state = {true, file->entry->version};
    if (!file->problem && is_worth_trying(file))
        state =
            thumbnails_await(remote->thumbnails, wanted_import(listing, file), until_ns, &found);
    if (file->sample) {
        uint64_t look = wanted_thumbnail(listing, file).look;
        g_autofree char *stamp = g_strdup_printf("%" G_GINT64_MODIFIER "x",
                                                 look ? file->entry->version + look : state.stamp);
        json_set_text(row, "thumbnail", stamp);
    }
    if (!state.is_done)
        json_set_flag(row, "checking", true);
    const struct problem *problem = file->problem ? file->problem : found.all;
    if (problem) {
        g_autoptr(json_object) details = json_object_new_object();
        json_describe_problem(details, problem);
        set_problem(row, listing->top, file, details);
    }
    problems_clear(&found);
    return problem;
}

void file_list_get(struct request *request) {
    struct error err;
    g_autoptr(listing_handle) listing = listing_take(request->remote, &err);
    if (!listing) {
        reply_failure(request, &err);
        return;
    }
    g_autoptr(json_object) status = json_ask("status", NULL, &err);
    g_autoptr(GHashTable) on_screen = problems_on_screen(listing, status);
    json_object *list = json_object_new_array();
    int64_t until_ns =
        request_has_option(request, "wait", "no") ? 0 : clock_now_ns() + LIST_WAITS_NS;
    for (const struct listed_file *file = listing->files; file->entry; file++) {
        if (file->entry->is_folder)
            continue;
        json_object *row = json_append_object(list), *seen = g_hash_table_lookup(on_screen, file);
        describe(row, listing, file);
        if (!try_file(row, request->remote, listing, file, until_ns) && seen)
            set_problem(row, json_get_text(json_member(status, "content"), "path"), file, seen);
    }
    reply_json(request, MHD_HTTP_OK, list);
}
