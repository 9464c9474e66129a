/* How much room there is, and the show before this one. */
#include "remote/api.h"
#include "remote/content.h"
#include "remote/trash.h"
#include "remote/upload.h"

void storage_get(struct request *request) {
    const struct remote *remote = request->remote;
    const char *disk = content_disk(remote);
    json_object *body = json_object_new_object();
    json_set_text(body, "name", g_get_host_name());
    json_set_count(body, "free_bytes", durable_free_bytes(disk) + trash_bytes(remote, disk));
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
