#include "remote/request.h"

#include <errno.h>
#include <netdb.h>
#include <stdarg.h>
#include <string.h>

#include "base/log.h"
#include "store/space.h"

const char *request_header(const struct request *request, const char *name) {
    const char *value = MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

const char *request_option(const struct request *request, const char *name) {
    const char *value =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

bool request_has_option(const struct request *request, const char *name, const char *value) {
    return strcmp(request_option(request, name), value) == 0;
}

int64_t request_number(const struct request *request, const char *name, int64_t usual) {
    const char *text = request_option(request, name);
    gint64 number = usual;
    return !text[0] || g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &number, NULL) ? number
                                                                                        : -1;
}

char *revision_of(const char *text) {
    return text && text[0] ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1)
                           : g_strdup("none");
}

bool request_expects(struct request *request, const char *text) {
    const char *wanted = request_header(request, MHD_HTTP_HEADER_IF_MATCH);
    g_autofree char *revision = revision_of(text), *quoted = g_strdup_printf("\"%s\"", revision);
    return !wanted[0] || strcmp(wanted, quoted) == 0 ||
           reply_coded(request, MHD_HTTP_PRECONDITION_FAILED, "changed",
                       "someone else has changed this meanwhile; look at it again");
}

void request_address(const struct request *request, char *out, size_t size) {
    const struct sockaddr *address =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    socklen_t length =
        address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    if (getnameinfo(address, length, out, (socklen_t)size, NULL, 0, NI_NUMERICHOST) != 0)
        out[0] = '\0';
}

json_object *request_json(struct request *request, json_type type) {
    const GString *body = request->body;
    bool is_text =
        g_utf8_validate(body->str, (gssize)body->len, NULL) && !strstr(body->str, "\\u0000");
    json_object *parsed = is_text ? json_tokener_parse(body->str) : NULL;
    if (json_object_is_type(parsed, type))
        return parsed;
    json_object_put(parsed);
    reply_refusal(request, MHD_HTTP_BAD_REQUEST, "send a JSON %s, in UTF-8",
                  json_type_to_name(type));
    return NULL;
}

void reply_with(struct request *request, unsigned status, const char *type,
                struct MHD_Response *response) {
    static const char *const headers[][2] = {
        {"Content-Security-Policy", "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
                                    "form-action 'self'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
    };
    if (request->response)
        MHD_destroy_response(request->response);
    request->status = status;
    if (!(request->response = response))
        return;
    for (int i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (!MHD_get_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL))
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
}

void reply_bytes(struct request *request, const char *type, void *bytes, size_t size) {
    reply_with(request, MHD_HTTP_OK, type,
               MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_MUST_FREE));
}

/* The address of a picture with a version never names another picture. */
void reply_webp(struct request *request, GBytes *picture) {
    size_t size;
    const void *bytes = g_bytes_get_data(picture, &size);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (request_option(request, "version")[0])
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "private, max-age=3600");
    reply_with(request, MHD_HTTP_OK, "image/webp", response);
}

void reply_json(struct request *request, unsigned status, json_object *body) {
    char *text = g_strconcat(json_object_to_json_string_ext(body, JSON_C_TO_STRING_NOSLASHESCAPE),
                             "\n", NULL);
    json_object_put(body);
    reply_bytes(request, "application/json", text, strlen(text));
    request->status = status;
}

void reply_done(struct request *request) {
    reply_json(request, MHD_HTTP_OK, json_object_new_object());
}

PRINTF_LIKE(4, 0)
static void refuse(struct request *request, unsigned status, const char *code, const char *format,
                   va_list values) {
    g_autofree char *text = g_strdup_vprintf(format, values);
    json_object *body = json_object_new_object();
    json_set_text(body, "error", text);
    if (code)
        json_set_text(body, "code", code);
    reply_json(request, status, body);
}

bool reply_refusal(struct request *request, unsigned status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    refuse(request, status, NULL, format, values);
    va_end(values);
    return false;
}

bool reply_coded(struct request *request, unsigned status, const char *code, const char *format,
                 ...) {
    va_list values;
    va_start(values, format);
    refuse(request, status, code, format, values);
    va_end(values);
    return false;
}

bool reply_failure(struct request *request, const struct error *err) {
    if (err->code == ENOSPC || err->code == EDQUOT)
        return reply_refusal(request, MHD_HTTP_INSUFFICIENT_STORAGE,
                             "there is not enough space: %s", space_explain(err));
    if (err->code == ENOTDIR || err->code == EISDIR || err->code == EEXIST ||
        err->code == ENAMETOOLONG)
        return reply_refusal(request, MHD_HTTP_CONFLICT, "%s; choose another name", err->text);
    if (err->code == EBUSY)
        return reply_coded(request, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", "%s", err->text);
    log_error("%s", err->text);
    bool is_denied = err->code == EACCES || err->code == EROFS;
    return reply_refusal(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "%s%s", err->text,
                         is_denied ? "; kmspin-remote must be allowed to write there" : "");
}
