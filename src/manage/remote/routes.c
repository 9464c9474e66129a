#include "remote/routes.h"

#include <string.h>

#include "remote/access.h"
#include "remote/api.h"
#include "remote/page.h"

static const struct route routes[] = {
    {"GET", "/", page_get, ROUTE_OPEN},
    {"GET", "/page/*", page_get, ROUTE_OPEN},
    {"POST", "/api/session", access_log_in, ROUTE_OPEN},
    {"DELETE", "/api/session", access_log_out, ROUTE_PLAIN},

    {"GET", "/api/status", screen_get_status, ROUTE_PLAIN},
    {"GET", "/api/screenshot", screen_get_screenshot, ROUTE_PLAIN},
    {"POST", "/api/next", screen_next, ROUTE_PLAIN},
    {"POST", "/api/display/*", screen_switch, ROUTE_PLAIN},

    {"GET", "/api/files", listing_get, ROUTE_PLAIN},
    {"GET", "/api/files/*", files_get, ROUTE_PLAIN},
    {"PUT", "/api/files/*", files_put, ROUTE_UPLOAD},
    {"DELETE", "/api/files/*", deletions_delete, ROUTE_PLAIN},
    {"POST", "/api/undo/*", deletions_undo, ROUTE_PLAIN},
    {"GET", "/api/trash", deletions_list, ROUTE_PLAIN},
    {"DELETE", "/api/trash", deletions_remove_all, ROUTE_PLAIN},
    {"DELETE", "/api/trash/*", deletions_remove, ROUTE_PLAIN},
    {"GET", "/api/thumbnails/*", listing_get_thumbnail, ROUTE_PLAIN},
    {"PUT", "/api/captions/*", files_put_caption, ROUTE_PLAIN},
    {"PUT", "/api/order", files_put_order, ROUTE_PLAIN},
    {"PUT", "/api/order/*", files_put_order, ROUTE_PLAIN},

    {"GET", "/api/shows", form_list_shows, ROUTE_PLAIN},
    {"PUT", "/api/shows/*", files_make_folder, ROUTE_PLAIN},
    {"GET", "/api/settings", form_get, ROUTE_PLAIN},
    {"GET", "/api/settings/*", form_get, ROUTE_PLAIN},
    {"PATCH", "/api/settings", form_patch, ROUTE_PLAIN},
    {"PATCH", "/api/settings/*", form_patch, ROUTE_PLAIN},

    {"GET", "/api/storage", versions_get_storage, ROUTE_PLAIN},
    {"POST", "/api/bring-back", versions_bring_back, ROUTE_PLAIN},
    {"GET", "/api/history", versions_list, ROUTE_PLAIN},
    {"POST", "/api/history/*", versions_restore, ROUTE_PLAIN},
    {"DELETE", "/api/history/*", versions_remove, ROUTE_PLAIN},
    {"POST", "/api/restore", versions_restore_backup, ROUTE_BACKUP},
    {"GET", "/api/content.zip", export_get, ROUTE_PLAIN},
};

const struct route *routes_find(const char *method, const char *url, bool *is_known) {
    *is_known = false;
    if (strcmp(method, "HEAD") == 0)
        method = "GET";
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        size_t length = strcspn(route->url, "*");
        if (strncmp(url, route->url, length) != 0 || (!route->url[length] && url[length]))
            continue;
        *is_known = true;
        if (strcmp(method, route->method) == 0)
            return route;
    }
    return NULL;
}
