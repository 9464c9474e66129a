#include "remote/heartbeat.h"

#include <string.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/log.h"
#include "control/board_facts.h"
#include "remote/client.h"
#include "remote/content.h"
#include "remote/link/follower.h"
#include "store/tree.h"

#define EVERY_NS (180 * NS_PER_S)
#define RETRY_NS (15 * NS_PER_S)
#define PATIENCE_S 20L

/* A screen that is off on purpose is healthy. A screen is not healthy if its picture should move
 * and does not, or if it has nothing to play because of a fault. */
static bool is_screen_healthy(struct heartbeat *heartbeat, json_object *status) {
    double before = heartbeat->frames;
    heartbeat->frames = json_count_frames(status);
    bool is_stuck = json_get_flag(status, "moving") && heartbeat->frames == before;
    bool is_broken = strcmp(json_get_text(json_member(status, "content"), "state"), "broken") == 0;
    const char *state = json_get_text(status, "state");
    return strcmp(state, "off") == 0 || (strcmp(state, "showing") == 0 && !is_stuck && !is_broken);
}

/* Boards with the same files have the same digest. It leaves out the main settings, which differ
 * from board to board. Reading gigabytes would take minutes, so of a large file it covers only the
 * size and both ends. */
static uint64_t digest_of_content(struct heartbeat *heartbeat, const struct remote *remote) {
    g_autofree char *top = content_folder(remote), *settings = content_settings(remote, "");
    g_autoptr(GArray) entries = tree_list(top, &(struct error){0});
    uint64_t stamps = HASH_START, digest = 0;
    for (guint i = 0; entries && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        stamps += entry->is_folder ? 0 : hash_text(entry->version, entry->path);
    }
    if (stamps == heartbeat->digest_for)
        return heartbeat->digest;
    for (guint i = 0; entries && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        g_autofree char *path = g_build_filename(top, entry->path, NULL);
        if (!entry->is_folder && g_strcmp0(path, settings) != 0)
            digest += hash_text(digest_path(path, DIGEST_ENDS, NULL).hash, entry->path);
    }
    heartbeat->digest = digest;
    heartbeat->digest_for = stamps;
    return digest;
}

/* The messages on screen are left out, as they hold the board's address. */
static const char *describe(struct heartbeat *heartbeat, struct remote *remote,
                            json_object *status) {
    g_autofree char *digest =
        g_strdup_printf("%016" G_GINT64_MODIFIER "x", digest_of_content(heartbeat, remote));
    json_object_object_del(status, "messages");
    json_set_text(status, "name", g_get_host_name());
    json_set_text(json_member(status, "content"), "digest", digest);
    board_facts_add(status);
    followers_describe(remote, status);
    return json_object_to_json_string_ext(status, JSON_C_TO_STRING_NOSLASHESCAPE);
}

static size_t drop(char *, size_t size, size_t count, void *) {
    return size * count;
}

/* With a body, the call is a POST. */
static CURLcode call(const char *link, const char *body) {
    CURL *client = client_create(link);
    if (!client)
        return CURLE_FAILED_INIT;
    curl_easy_setopt(client, CURLOPT_TIMEOUT, PATIENCE_S);
    curl_easy_setopt(client, CURLOPT_WRITEFUNCTION, drop);
    struct curl_slist *type =
        body ? curl_slist_append(NULL, "Content-Type: application/json") : NULL;
    curl_easy_setopt(client, CURLOPT_HTTPHEADER, type);
    if (body)
        curl_easy_setopt(client, CURLOPT_POSTFIELDS, body);
    CURLcode code = curl_easy_perform(client);
    curl_easy_cleanup(client);
    curl_slist_free_all(type);
    return code;
}

void heartbeat_run(struct heartbeat *heartbeat, struct remote *remote, int64_t now_ns) {
    const char *link = remote->setup.heartbeat;
    if (!link[0] || now_ns < heartbeat->due_ns)
        return;
    heartbeat->due_ns = now_ns + RETRY_NS;
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    if (!is_screen_healthy(heartbeat, status))
        return;
    CURLcode code =
        call(link, remote->setup.heartbeat_has_status ? describe(heartbeat, remote, status) : NULL);
    if (code != CURLE_OK && !heartbeat->has_failed)
        log_warn("remote.heartbeat: %s; check the link and the network", curl_easy_strerror(code));
    if (code == CURLE_OK && heartbeat->has_failed)
        log_info("remote.heartbeat works again");
    heartbeat->has_failed = code != CURLE_OK;
    if (code == CURLE_OK)
        heartbeat->due_ns = now_ns + EVERY_NS;
}
