#include "remote/routes.h"

#include <string.h>

#include "remote/access.h"
#include "remote/handlers/handlers.h"
#include "remote/link/follower.h"
#include "remote/resume.h"
#include "remote/upload.h"

static const struct route routes[] = {
    {"GET", "/", ROUTE_OPEN, .handle = page_get},
    {"GET", "/page/*", ROUTE_OPEN, .handle = page_get},
    {"POST", "/api/session", ROUTE_OPEN, .handle = access_log_in},
    {"DELETE", "/api/session", ROUTE_PLAIN, .handle = access_log_out},

    {"GET", "/api/status", ROUTE_PLAIN, .handle = screen_get_status},
    {"GET", "/api/screenshot", ROUTE_PLAIN, .handle = screen_get_screenshot},
    {"POST", "/api/next", ROUTE_PLAIN, .handle = screen_next},
    {"POST", "/api/goto/*", ROUTE_PLAIN, .handle = screen_go_to},
    {"POST", "/api/display/*", ROUTE_PLAIN, .handle = screen_switch},

    {"GET", "/api/files", ROUTE_PLAIN, .handle = file_list_get},
    {"GET", "/api/files/*", ROUTE_PLAIN, .handle = files_get},
    {"PUT", "/api/files/*", ROUTE_UPLOAD, .change = files_put, TARGET_NEW_FILE},
    {"DELETE", "/api/files/*", ROUTE_CHANGE, .change = deletions_delete, TARGET_FILE_OR_FOLDER},
    {"POST", "/api/undo/*", ROUTE_CHANGE, .change = deletions_undo},
    {"GET", "/api/trash", ROUTE_PLAIN, .handle = deletions_list},
    {"DELETE", "/api/trash", ROUTE_CHANGE, .change = deletions_remove_all},
    {"DELETE", "/api/trash/*", ROUTE_CHANGE, .change = deletions_remove},
    {"POST", "/api/move", ROUTE_CHANGE, .change = move_post},
    {"PUT", "/api/captions", ROUTE_CHANGE, .change = caption_put, TARGET_FOLDER},
    {"PUT", "/api/captions/*", ROUTE_CHANGE, .change = caption_put, TARGET_FILE_OR_SHOW},
    {"PUT", "/api/order", ROUTE_CHANGE, .change = order_put, TARGET_FOLDER},
    {"PUT", "/api/order/*", ROUTE_CHANGE, .change = order_put, TARGET_FOLDER},
    {"PATCH", "/api/order", ROUTE_CHANGE, .change = order_patch, TARGET_FOLDER},
    {"PATCH", "/api/order/*", ROUTE_CHANGE, .change = order_patch, TARGET_FOLDER},
    {"GET", "/api/uploads/*", ROUTE_PLAIN, .handle = resume_get},
    {"DELETE", "/api/uploads/*", ROUTE_PLAIN, .handle = resume_cancel},

    {"GET", "/api/now", ROUTE_PLAIN, .handle = pictures_get_now},
    {"GET", "/api/thumbnails/*", ROUTE_PLAIN, .handle = pictures_get_thumbnail},
    {"GET", "/api/preview", ROUTE_PLAIN, .handle = pictures_get_preview},
    {"GET", "/api/preview/*", ROUTE_PLAIN, .handle = pictures_get_preview},
    {"GET", "/api/trash/*", ROUTE_PLAIN, .handle = pictures_get_of_trash},
    {"GET", "/api/history/*", ROUTE_PLAIN, .handle = pictures_get_of_version},

    {"GET", "/api/shows", ROUTE_PLAIN, .handle = shows_list},
    {"GET", "/api/week", ROUTE_PLAIN, .handle = shows_get_week},
    {"PUT", "/api/schedule", ROUTE_CHANGE, .change = settings_api_put_schedule, TARGET_FOLDER},
    {"PUT", "/api/schedule/*", ROUTE_CHANGE, .change = settings_api_put_schedule, TARGET_FOLDER},
    {"PUT", "/api/shows/*", ROUTE_CHANGE, .change = files_make_folder, TARGET_NEW_FOLDER},
    {"GET", "/api/settings", ROUTE_PLAIN, .handle = settings_api_get},
    {"GET", "/api/settings/*", ROUTE_PLAIN, .handle = settings_api_get},
    {"PATCH", "/api/settings", ROUTE_CHANGE, .change = settings_api_patch, TARGET_FOLDER},
    {"PATCH", "/api/settings/*", ROUTE_CHANGE, .change = settings_api_patch, TARGET_FOLDER},

    {"GET", "/api/report", ROUTE_PLAIN, .handle = system_get_report},
    {"POST", "/api/restart", ROUTE_PLAIN, .handle = system_restart},
    {"PUT", "/api/update", ROUTE_UPDATE, .handle = system_end_update},
    {"POST", "/api/source/check", ROUTE_PLAIN, .handle = follower_check_source},
    {"POST", "/api/updates/check", ROUTE_PLAIN, .handle = follower_check_updates},

    {"GET", "/api/storage", ROUTE_PLAIN, .handle = versions_get_storage},
    {"POST", "/api/bring-back", ROUTE_CHANGE, .change = versions_bring_back},
    {"GET", "/api/history", ROUTE_PLAIN, .handle = versions_list},
    {"POST", "/api/history/*", ROUTE_CHANGE, .change = versions_restore},
    {"DELETE", "/api/history/*", ROUTE_CHANGE, .change = versions_remove},
    {"POST", "/api/restore", ROUTE_BACKUP, .handle = versions_restore_backup},
    {"GET", "/api/content.zip", ROUTE_PLAIN, .handle = export_get},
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

void routes_run(const struct route *route, struct request *request) {
    if (route->handle) {
        route->handle(request);
        return;
    }
    /* Syncing a large file is slow, so that comes before the lock. */
    if (route->kind == ROUTE_UPLOAD && !upload_complete(request))
        return;
    g_autoptr(change_handle) change = change_begin(request);
    g_autofree char *path = change ? content_resolve(request, route->target) : NULL;
    if (path)
        route->change(change, path);
}
