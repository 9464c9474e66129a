#include "remote/server.h"

#include <string.h>

#include "base/file.h"
#include "remote/access.h"
#include "remote/connections.h"
#include "remote/handlers/handlers.h"
#include "remote/resume.h"
#include "remote/routes.h"
#include "remote/upload.h"
#include "taking/handover.h"

#define SILENCE_MAX_S 30U
#define BODY_MAX_BYTES (1 << 20)
#define OPEN_BODY_MAX_BYTES 4096
/* A client that is cut off while it sends may never read the error. So up to this much of a refused
 * body is read and dropped. */
#define DROPPED_MAX_BYTES (INT64_C(32) << 20)

struct exchange {
    struct request request;
    const struct route *route;
    int64_t dropped_bytes;
};

static int64_t announced_bytes(const struct request *request) {
    return g_ascii_strtoll(request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10);
}

static void begin(struct exchange *exchange, const char *method, const char *url) {
    struct request *request = &exchange->request;
    bool is_known;
    const struct route *route = exchange->route = routes_find(method, url, &is_known);
    bool is_change = strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0;
    bool is_open = route ? route->kind == ROUTE_OPEN : !g_str_has_prefix(url, "/api/");
    if (!access_allows(request, is_open, is_change))
        return;
    connections_set_busy(request->connection, !is_open);
    if (!route && is_known)
        reply_refusal(request, MHD_HTTP_METHOD_NOT_ALLOWED,
                      "this address needs another HTTP method; see kmspin-remote(1)");
    else if (!route)
        reply_refusal(request, MHD_HTTP_NOT_FOUND,
                      "there is no such request; see kmspin-remote(1)");
    else if (!(request->path = g_uri_unescape_string(url + strcspn(route->url, "*"), NULL)))
        reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                      "a %% in the path must start a code, such as %%25 for itself");
    else if (route->kind == ROUTE_UPLOAD)
        resume_begin(request, announced_bytes(request));
    else if (route->kind == ROUTE_BACKUP)
        upload_begin_backup(request, announced_bytes(request));
    else if (route->kind == ROUTE_UPDATE)
        system_begin_update(request);
}

static void receive(struct exchange *exchange, const char *bytes, size_t size) {
    struct request *request = &exchange->request;
    size_t most = exchange->route && exchange->route->kind == ROUTE_OPEN ? OPEN_BODY_MAX_BYTES
                                                                         : BODY_MAX_BYTES;
    if (request->status)
        exchange->dropped_bytes += (int64_t)size;
    else if (request->upload)
        upload_add(request, bytes, size);
    else if (request->installer_fd >= 0) /* a refusal waits for the end, so that it is heard */
        handover_send(request->installer_fd, bytes, size);
    else if (request->body->len + size > most)
        reply_refusal(request, MHD_HTTP_CONTENT_TOO_LARGE, "this request takes at most %zu kB",
                      most / 1024);
    else
        g_string_append_len(request->body, bytes, (gssize)size);
}

/* The timeout is off while a handler runs, as the client is then waiting for us. */
static void handle(struct exchange *exchange) {
    struct request *request = &exchange->request;
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    routes_run(exchange->route, request);
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, SILENCE_MAX_S);
}

static enum MHD_Result on_request(void *remote, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *, const char *bytes, size_t *size,
                                  void **context) {
    struct exchange *exchange = *context;
    if (!exchange) {
        exchange = *context = g_new0(struct exchange, 1);
        struct request *request = &exchange->request;
        *request =
            (struct request){remote, connection, .body = g_string_new(""), .installer_fd = -1};
        begin(exchange, method, url);
        if (!request->status || (announced_bytes(request) <= DROPPED_MAX_BYTES &&
                                 !request_header(request, "Expect")[0]))
            return MHD_YES;
    } else if (*size > 0) {
        receive(exchange, bytes, *size);
        *size = 0;
        return exchange->dropped_bytes > DROPPED_MAX_BYTES ? MHD_NO : MHD_YES;
    } else if (!exchange->request.status) {
        handle(exchange);
    }
    upload_end(&exchange->request);
    return MHD_queue_response(connection, exchange->request.status, exchange->request.response);
}

static void on_end(void *, struct MHD_Connection *connection, void **context,
                   enum MHD_RequestTerminationCode) {
    struct exchange *exchange = g_steal_pointer(context);
    if (!exchange)
        return;
    connections_set_busy(connection, false);
    file_close(&exchange->request.installer_fd);
    resume_end(&exchange->request);
    upload_end(&exchange->request);
    reply_with(&exchange->request, 0, NULL, NULL);
    g_string_free(exchange->request.body, TRUE);
    g_free(exchange->request.path);
    g_free(exchange);
}

/* The library's own decoding would let %00 cut a path short. */
static size_t leave_encoded(void *, struct MHD_Connection *, char *text) {
    return strlen(text);
}

struct MHD_Daemon *server_start(struct remote *remote, int socket_fd, const char *pem,
                                struct error *err) {
    /* clang-format off */
    struct MHD_Daemon *server = MHD_start_daemon(
        MHD_USE_TLS | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, remote,
        MHD_OPTION_LISTEN_SOCKET, socket_fd,
        MHD_OPTION_HTTPS_MEM_KEY, pem,
        MHD_OPTION_HTTPS_MEM_CERT, pem,
        MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2",
        MHD_OPTION_CONNECTION_LIMIT, 4U * CONNECTIONS_MAX, /* with closing connections */
        MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_MAX_S,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)2 << 20,
        MHD_OPTION_NOTIFY_CONNECTION, connections_note, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (!server)
        error_set(err, "cannot serve with %s/key.pem; delete it, to have a new one made",
                  remote->state);
    return server;
}
