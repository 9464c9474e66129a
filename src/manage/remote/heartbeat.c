#include "remote/heartbeat.h"

#include <curl/curl.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "remote/request.h"

#define EVERY_NS (180 * NS_PER_S)
#define RETRY_NS (15 * NS_PER_S)
#define PATIENCE_S 20L

/* A screen that is off on purpose is healthy. A screen is not healthy if its picture should move
 * and does not, or if it has nothing to play because of a fault. */
static bool is_screen_healthy(struct heartbeat *heartbeat) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    double before = heartbeat->frames;
    json_object *display;
    heartbeat->frames = 0;
    for (size_t i = 0; (display = json_element(status, "displays", i)); i++)
        heartbeat->frames += json_get_number(display, "frames");
    bool is_stuck = json_get_flag(status, "moving") && heartbeat->frames == before;
    bool is_broken = strcmp(json_get_text(json_member(status, "content"), "state"), "broken") == 0;
    const char *state = json_get_text(status, "state");
    return strcmp(state, "off") == 0 || (strcmp(state, "showing") == 0 && !is_stuck && !is_broken);
}

static size_t drop(char *, size_t size, size_t count, void *) {
    return size * count;
}

static CURLcode call(const char *link) {
    CURL *client = curl_easy_init();
    if (!client)
        return CURLE_FAILED_INIT;
    curl_easy_setopt(client, CURLOPT_URL, link);
    curl_easy_setopt(client, CURLOPT_USERAGENT, "kmspin/" KMSPIN_VERSION);
    curl_easy_setopt(client, CURLOPT_TIMEOUT, PATIENCE_S);
    curl_easy_setopt(client, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(client, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(client, CURLOPT_WRITEFUNCTION, drop);
    CURLcode code = curl_easy_perform(client);
    curl_easy_cleanup(client);
    return code;
}

void heartbeat_run(struct heartbeat *heartbeat, const char *link, int64_t now_ns) {
    if (!link[0] || now_ns < heartbeat->due_ns)
        return;
    heartbeat->due_ns = now_ns + RETRY_NS;
    if (!is_screen_healthy(heartbeat))
        return;
    CURLcode code = call(link);
    if (code != CURLE_OK && !heartbeat->has_failed)
        log_warn("remote.heartbeat: %s; check the link and the network", curl_easy_strerror(code));
    if (code == CURLE_OK && heartbeat->has_failed)
        log_info("remote.heartbeat works again");
    heartbeat->has_failed = code != CURLE_OK;
    if (code == CURLE_OK)
        heartbeat->due_ns = now_ns + EVERY_NS;
}
