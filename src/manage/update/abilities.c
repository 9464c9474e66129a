#include "update/abilities.h"

#include <glob.h>
#include <string.h>

#include "base/image.h"

#define SETUP_MARKS "/run/kmspin-setup/"
#define BOOT_S 150

static bool file_matches(const char *file, const char *pattern) {
    char path[PATH_MAX];
    g_autofree char *text = NULL;
    return g_file_get_contents(image_path(file, path), &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool has_graphics_device(json_object *) {
    char pattern[PATH_MAX];
    glob_t found = {0};
    bool has = glob(image_path("/sys/class/drm/card*", pattern), 0, NULL, &found) == 0;
    globfree(&found);
    return has;
}

static bool has_gpu(json_object *status) {
    json_object *renderer = json_member(status, "renderer");
    return renderer && !json_get_flag(renderer, "software");
}

static bool plays_content(json_object *status) {
    return status && strcmp(json_get_text(json_member(status, "content"), "state"), "broken") != 0;
}

/* The table's first line is its heading. */
static bool has_route(json_object *) {
    return file_matches("/proc/net/route", "\n\\S");
}

static bool serves_page(json_object *) {
    const char *listens_on_443 = ":01BB 0+:0000 0A";
    return file_matches("/proc/net/tcp", listens_on_443) ||
           file_matches("/proc/net/tcp6", listens_on_443);
}

static bool has_renderer(json_object *status) {
    return json_member(status, "renderer");
}

static const struct ability {
    const char *name;
    bool (*is_there)(json_object *status);
    const char *lack;
    const char *only_with; /* the owner may have turned it off since */
    /* In place of is_there for the old system, whose player may just be starting. */
    bool (*was_there)(json_object *status);
    bool depends_on_outside;
} abilities[] = {
    {"graphics", has_renderer, "it could not use the graphics device",
     .was_there = has_graphics_device},
    {"gpu", has_gpu, .lack = "it drew in software, and not on the GPU"},
    {"content", plays_content, .lack = "it could not play the content"},
    {"page", serves_page, "its web page did not start", .only_with = SETUP_MARKS "remote"},
    {"network", has_route, "it did not get onto the network", .only_with = SETUP_MARKS "network",
     .depends_on_outside = true},
};

static bool is_booting(void) {
    char path[PATH_MAX];
    g_autofree char *uptime = NULL;
    return g_file_get_contents(image_path("/proc/uptime", path), &uptime, NULL, NULL) &&
           g_ascii_strtod(uptime, NULL) < BOOT_S;
}

/* An update from the drive, or from a stick that was left in, can be installed before the page and
 * the network are up. */
static void await_what_is_set_up(void) {
    for (const struct ability *each = abilities; each < abilities + COUNT_OF(abilities); each++)
        while (each->only_with && image_has(each->only_with) && !each->is_there(NULL) &&
               is_booting())
            g_usleep(G_USEC_PER_SEC / 2);
}

void abilities_note(json_object *needs) {
    await_what_is_set_up();
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    for (const struct ability *each = abilities; each < abilities + COUNT_OF(abilities); each++)
        json_set_flag(needs, each->name,
                      (each->was_there ? each->was_there : each->is_there)(status));
}

const char *abilities_find_lack(json_object *needs, json_object *status) {
    for (const struct ability *each = abilities; each < abilities + COUNT_OF(abilities); each++) {
        bool is_needed = needs ? json_get_flag(needs, each->name) : each == abilities;
        if (is_needed && (!each->only_with || image_has(each->only_with)) &&
            !each->is_there(status))
            return each->lack;
    }
    return NULL;
}

bool abilities_may_be_outside_fault(const char *lack) {
    for (const struct ability *each = abilities; each < abilities + COUNT_OF(abilities); each++)
        if (strcmp(lack, each->lack) == 0)
            return each->depends_on_outside;
    return false;
}
