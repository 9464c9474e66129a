/* One request, as a handler sees it. Each request runs on its connection's own thread. */
#pragma once

#include <glib.h>
#include <microhttpd.h>

#include "control/auto_json.h"

struct request {
    struct remote *remote;
    struct MHD_Connection *connection;
    char *path;            /* the part of the URL that the route's '*' stands for, decoded */
    GString *body;         /* of any request but an upload */
    struct upload *upload; /* the body of an upload, or NULL */
    int installer_fd;      /* takes the body of an update, or is -1 */
    struct MHD_Response *response;
    unsigned status;
};

typedef void request_handler(struct request *request);

/* Empty if the request has no such header. */
const char *request_header(const struct request *request, const char *name);
bool request_has_option(const struct request *request, const char *name, const char *value);
/* The value of an option in the URL, as it was sent. Empty if there is none. */
const char *request_option(const struct request *request, const char *name);
/* An option that is a whole number. Gives usual if it is absent, and -1 if it is no such number. */
int64_t request_number(const struct request *request, const char *name, int64_t usual);
void request_address(const struct request *request, char *out, size_t size);

/* The parsed body, which the caller releases with json_object_put(). If the body is not JSON of
 * that type, this replies with an error and returns NULL. */
json_object *request_json(struct request *request, json_type type);

/* A revision stands for a text that a client has read. The caller frees it. text may be NULL. */
char *revision_of(const char *text);
/* Refuses if the request has an If-Match header that is not the text's revision. */
bool request_expects(struct request *request, const char *text);

/* Each of these sets the reply, and takes ownership of the response, bytes or body. */
void reply_with(struct request *request, unsigned status, const char *type,
                struct MHD_Response *response);
void reply_bytes(struct request *request, const char *type, void *bytes, size_t size);
void reply_webp(struct request *request, GBytes *picture); /* borrows the picture */
void reply_json(struct request *request, unsigned status, json_object *body);
void reply_done(struct request *request);

/* Each of these replies with an error, and returns false. reply_failure() chooses the HTTP status
 * from the error code. */
bool reply_refusal(struct request *request, unsigned status, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Like reply_refusal(), with a word by which a program can tell the cause. */
bool reply_coded(struct request *request, unsigned status, const char *code, const char *format,
                 ...) PRINTF_LIKE(4, 5);
bool reply_failure(struct request *request, const struct error *err);
