#include "remote/storage.h"

#include "remote/api.h"
#include "remote/content.h"
#include "remote/trash.h"
#include "remote/upload.h"
#include "store/room.h"

static int64_t most_room(const struct remote *remote) {
    g_autofree char *trash = trash_folder(remote);
    return remote->deliveries ? deliveries_room(remote->deliveries)
                              : room_without(remote->content, (const char *const[]){trash, NULL});
}

bool storage_make_room(struct request *request, int64_t bytes) {
    struct remote *remote = request->remote;
    const char *disk = content_disk(remote);
    if (bytes <= room_free_bytes(disk))
        return true;
    int64_t room = most_room(remote);
    if (bytes > room)
        return reply_refusal(request, MHD_HTTP_INSUFFICIENT_STORAGE,
                             "there is no room for it: %d MB are free; delete something first",
                             (int)(room / 1000000));
    while (bytes > room_free_bytes(disk) && trash_drop_oldest(remote))
        continue;
    if (!remote->deliveries || bytes <= room_free_bytes(disk))
        return true;
    struct error err;
    g_autoptr(deliveries_handle) deliveries =
        deliveries_open(remote->deliveries, remote->content, &err);
    return (deliveries && deliveries_make_room(deliveries, bytes, &err)) ||
           reply_failure(request, &err);
}

void storage_get(struct request *request) {
    const struct remote *remote = request->remote;
    json_object *body = json_object_new_object();
    json_set_text(body, "name", g_get_host_name());
    json_set_count(body, "free_bytes", most_room(remote));
    json_set_count(body, "file_max_bytes", UPLOAD_MAX_BYTES);
    json_set_flag(body, "has_previous",
                  remote->deliveries && deliveries_have_previous(remote->deliveries));
    reply_json(request, MHD_HTTP_OK, body);
}

void storage_bring_back(struct request *request) {
    struct remote *remote = request->remote;
    if (!remote->deliveries || !deliveries_have_previous(remote->deliveries)) {
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "there is no earlier show to bring back");
        return;
    }
    struct error err;
    g_autoptr(deliveries_handle) deliveries =
        deliveries_open(remote->deliveries, remote->content, &err);
    if (deliveries && deliveries_bring_back(deliveries, &err))
        reply_done(request);
    else
        reply_failure(request, &err);
}
