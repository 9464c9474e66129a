#include "remote/link/download.h"

#include <glib.h>
#include <string.h>

#include "remote/client.h"

#define MAX_BYTES INT64_C(4'000'000'000)
#define CONNECTS_WITHIN_S 30L
#define STALLED_S 60L
#define REDIRECTS_MAX 10L
#define HTTP_NOT_MODIFIED 304

struct transfer {
    struct download *download;
    CURL *client;
    struct validators found;
    struct error *err;
    bool is_ended; /* by us; if that is a failure, err has its text */
};

static void read_header(CURL *client, const char *name, char *out, size_t size) {
    struct curl_header *header;
    bool has = curl_easy_header(client, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
    if (!has || !text_is_printable(header->value) || !text_format(out, size, "%s", header->value))
        out[0] = '\0';
}

static bool is_within_limit(int64_t bytes, struct error *err) {
    return bytes <= MAX_BYTES || error_set(err, "the file is over the limit of 4 GB");
}

/* Some servers ignore a request's conditions, so the download stops by itself if the headers show
 * the same file. */
static size_t on_bytes(char *bytes, size_t, size_t size, void *context) {
    struct transfer *transfer = context;
    struct download *download = transfer->download;
    struct validators *found = &transfer->found, *last = &download->validators;
    if (download->taken_bytes == 0) {
        curl_off_t announced = -1;
        curl_easy_getinfo(transfer->client, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
        download->announced_bytes = announced;
        read_header(transfer->client, "ETag", found->tag, sizeof found->tag);
        read_header(transfer->client, "Last-Modified", found->modified, sizeof found->modified);
        download->is_unchanged = (found->tag[0] || found->modified[0]) &&
                                 strcmp(found->tag, last->tag) == 0 &&
                                 strcmp(found->modified, last->modified) == 0;
    }
    if (download->is_unchanged)
        return 0;
    int64_t after_bytes = download->taken_bytes + (int64_t)size;
    transfer->is_ended =
        !is_within_limit(MAX_OF(download->announced_bytes, after_bytes), transfer->err) ||
        !download->take(download, bytes, size, transfer->err);
    download->taken_bytes = after_bytes;
    return transfer->is_ended ? 0 : size;
}

static int on_progress(void *stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return *(const atomic_bool *)stop;
}

static struct curl_slist *make_condition(const struct download *download) {
    const struct validators *last = &download->validators;
    if (!last->tag[0] && (!last->modified[0] || download->doubts_dates))
        return NULL;
    g_autofree char *line = last->tag[0] ? g_strconcat("If-None-Match: ", last->tag, NULL)
                                         : g_strconcat("If-Modified-Since: ", last->modified, NULL);
    return curl_slist_append(NULL, line);
}

static void set_options(struct transfer *transfer) {
    CURL *client = transfer->client;
    curl_easy_setopt(client, CURLOPT_PROTOCOLS_STR, "https");
    curl_easy_setopt(client, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(client, CURLOPT_MAXREDIRS, REDIRECTS_MAX);
    curl_easy_setopt(client, CURLOPT_CONNECTTIMEOUT, CONNECTS_WITHIN_S);
    curl_easy_setopt(client, CURLOPT_LOW_SPEED_LIMIT, 1000L);
    curl_easy_setopt(client, CURLOPT_LOW_SPEED_TIME, STALLED_S);
    curl_easy_setopt(client, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(client, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(client, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(client, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(client, CURLOPT_XFERINFODATA, transfer->download->stop);
}

static bool explain(CURLcode code, long status, struct error *err) {
    switch (code) {
    case CURLE_HTTP_RETURNED_ERROR:
        return error_set(err,
                         "the server answered with error %ld; check that the link opens in a "
                         "browser with no login",
                         status);
    case CURLE_PEER_FAILED_VERIFICATION:
        return error_set(err, "the server's certificate cannot be trusted; check the link, and "
                              "that the network needs no login");
    case CURLE_UNSUPPORTED_PROTOCOL:
        return error_set(err, "the link leads on to an address that is not https");
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return error_set(err, "the server cannot be reached; check the link and the network");
    default:
        return error_set(err, "the download broke off (%s)", curl_easy_strerror(code));
    }
}

bool download_run(struct download *download, struct error *err) {
    struct transfer transfer = {download, client_create(download->link), .err = err};
    if (!transfer.client)
        return explain(CURLE_FAILED_INIT, 0, err);
    *err = (struct error){0};
    set_options(&transfer);
    struct curl_slist *condition = make_condition(download);
    curl_easy_setopt(transfer.client, CURLOPT_HTTPHEADER, condition);
    CURLcode code = curl_easy_perform(transfer.client);
    long status = 0;
    curl_easy_getinfo(transfer.client, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(transfer.client);
    curl_slist_free_all(condition);
    download->is_unchanged |= code == CURLE_OK && status == HTTP_NOT_MODIFIED;
    if (download->is_unchanged)
        return true;
    if (transfer.is_ended ? err->text[0] : code != CURLE_OK)
        return !transfer.is_ended && explain(code, status, err);
    download->validators = transfer.found;
    return true;
}
