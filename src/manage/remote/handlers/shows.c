/* The shows, and when they play. The rules are the player's own, from settings/folder_schedules.h.
 */
#include "remote/handlers/handlers.h"
#include "remote/listing.h"
#include "remote/schedule_json.h"
#include "remote/settings_file.h"
#include "settings/folder_schedules.h"

#define WEEK_MINUTES (INT64_C(7) * MINUTES_PER_DAY)

struct timetable {
    struct listing *listing;
    const struct catalog *catalog;
    struct schedule hours; /* the opening hours */
    struct local_time now;
};

static void timetable_free(struct timetable *table) {
    listing_release(table->listing);
    g_free(table);
}
typedef struct timetable timetable_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(timetable_handle, timetable_free)

/* Only the player knows whether it trusts the clock. If it does not answer, the times are given as
 * if it did. */
static struct local_time read_clock(const char *zone_name) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    g_autoptr(GTimeZone) named = zone_name[0] ? g_time_zone_new_identifier(zone_name) : NULL,
                         own = g_time_zone_new_local();
    GTimeZone *zone = named ? named : own;
    int64_t wall_s = time(NULL);
    int offset_s = g_time_zone_get_offset(
        zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, wall_s));
    return (struct local_time){(wall_s + offset_s) / 60,
                               !status || json_get_flag(json_member(status, "clock"), "trusted")};
}

static struct timetable *timetable_read(struct request *request) {
    static const struct catalog empty;
    struct error err;
    g_autoptr(timetable_handle) table = alloc_zeroed(1, sizeof *table);
    if (!(table->listing = listing_take(request->remote, &err))) {
        reply_failure(request, &err);
        return NULL;
    }
    table->catalog = table->listing->inspection ? &table->listing->inspection->catalog : &empty;
    g_autofree char *text = settings_file_read(request->remote, "", &err);
    schedule_of_settings(text ? text : "", true, &table->hours);
    table->now = read_clock(table->hours.timezone);
    return g_steal_pointer(&table);
}

static bool can_play(const struct catalog *catalog, const struct catalog_item *item) {
    bool can = item->model;
    for (int i = 0; !can && i < item->picture_count; i++)
        can = !catalog->pictures[item->first_picture + i].is_broken;
    return can;
}

static struct folder_schedules states_at(const struct catalog *catalog, struct local_time time) {
    struct folder_schedules schedules = folder_schedules_at(catalog, &time);
    bool is_taken_over = false;
    for (const struct catalog_item *item = catalog->items;
         item < catalog->items + catalog->item_count; item++)
        is_taken_over |= schedules.states[item->folder] == FOLDER_OPEN &&
                         schedules.terms[item->folder].is_exclusive && can_play(catalog, item);
    folder_schedules_displace(&schedules, catalog->folder_count, is_taken_over);
    return schedules;
}

/* The catalog leaves out a folder that has nothing to play. */
static const char *state_name(const struct listed_file *show,
                              const struct folder_schedules *schedules) {
    static const char *const names[] = {
        [FOLDER_OPEN] = "due",         [FOLDER_DISPLACED] = "displaced",
        [FOLDER_CLOSED] = "waiting",   [FOLDER_IN_DOUBT] = "needs_clock",
        [FOLDER_OFF] = "off",          [FOLDER_EXPIRED] = "over",
        [FOLDER_WITHHELD] = "withheld"};
    return show->folder < 0 ? "empty" : names[schedules->states[show->folder]];
}

static void add_show(json_object *list, const struct remote *remote, const struct listed_file *show,
                     const struct folder_schedules *schedules) {
    json_object *row = settings_file_describe(remote, show->entry->path, show->is_withheld);
    json_set_text(row, "path", show->entry->path);
    json_set_text(row, "state", state_name(show, schedules));
    listing_describe_caption(show, row);
    json_object_array_add(list, row);
}

void shows_list(struct request *request) {
    g_autoptr(timetable_handle) table = timetable_read(request);
    if (!table)
        return;
    struct folder_schedules schedules = states_at(table->catalog, table->now);
    json_object *list = json_object_new_array();
    if (request_has_option(request, "top", "yes"))
        add_show(list, request->remote, &table->listing->root, &schedules);
    for (const struct listed_file *file = table->listing->files; file->entry; file++)
        if (file->entry->is_folder)
            add_show(list, request->remote, file, &schedules);
    folder_schedules_clear(&schedules);
    reply_json(request, MHD_HTTP_OK, list);
}

/* ---- The week ---- */

/* Lengthens the last period if the new period follows it at once. */
static void add_period(json_object *periods, int64_t start, int64_t end) {
    size_t count = json_object_array_length(periods);
    json_object *period = count ? json_object_array_get_idx(periods, count - 1) : NULL;
    if (!period || (int64_t)json_get_number(period, "end") != start) {
        period = json_append_object(periods);
        json_set_count(period, "start", start);
    }
    json_set_count(period, "end", end);
}

static json_object *add_row(json_object *shows, const struct listed_file *show) {
    json_object *row = json_append_object(shows);
    json_set_text(row, "path", show->entry->path);
    return json_set_array(row, "periods");
}

static void describe_week(const struct timetable *table, int64_t first_minute, json_object *body) {
    json_object *screen = json_set_array(body, "screen"), *shows = json_set_array(body, "shows");
    int count = table->catalog->folder_count;
    g_autofree json_object **periods =
        (json_object **)alloc_zeroed((size_t)count + 1, sizeof(void *));
    if (table->listing->root.folder >= 0)
        periods[table->listing->root.folder] = add_row(shows, &table->listing->root);
    for (const struct listed_file *file = table->listing->files; file->entry; file++)
        if (file->folder >= 0)
            periods[file->folder] = add_row(shows, file);
    for (int64_t start = 0, end; start < WEEK_MINUTES; start = end) {
        int64_t minute = first_minute + start;
        end = MIN_OF(schedule_next_change(&table->hours, minute) - first_minute, WEEK_MINUTES);
        if (!schedule_is_open(&table->hours, minute))
            continue;
        struct folder_schedules schedules =
            states_at(table->catalog, (struct local_time){minute, true});
        end = MIN_OF(first_minute + end, schedules.until_minute) - first_minute;
        add_period(screen, start, end);
        for (int i = 0; i < count; i++)
            if (periods[i] && schedules.states[i] == FOLDER_OPEN)
                add_period(periods[i], start, end);
        folder_schedules_clear(&schedules);
    }
}

void shows_get_week(struct request *request) {
    g_autoptr(timetable_handle) table = timetable_read(request);
    if (!table)
        return;
    int today = (int)(table->now.minute / MINUTES_PER_DAY), first = today;
    const char *wanted = request_option(request, "from"), *why;
    if (wanted[0] && !date_read(wanted, &first, &why)) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "from: the date %s; write it as 2027-03-01",
                      why);
        return;
    }
    json_object *body = json_object_new_object(), *clock = json_set_object(body, "clock");
    char date[DATE_TEXT_SIZE];
    date_format(today, date);
    json_set_text(clock, "date", date);
    json_set_count(clock, "minute", table->now.minute % MINUTES_PER_DAY);
    json_set_text(clock, "timezone", table->hours.timezone);
    json_set_flag(clock, "trusted", table->now.is_trusted);
    date_format(first, date);
    json_set_text(body, "from", date);
    describe_week(table, (int64_t)first * MINUTES_PER_DAY, body);
    reply_json(request, MHD_HTTP_OK, body);
}
