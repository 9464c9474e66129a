#include "remote/redirect.h"

#include <glib.h>
#include <string.h>

#include "remote/address.h"

#define CONNECTIONS_MAX 32U
#define CONNECTIONS_OF_ONE_ADDRESS 8U
#define SILENCE_MAX_S 5U

/* The path and the options are dropped, so that a script with a password in its request fails
 * instead of working, and its author notices. */
static enum MHD_Result on_request(void *port, struct MHD_Connection *connection, const char *,
                                  const char *, const char *, const char *, size_t *, void **) {
    const char *host =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    g_autofree char *name = NULL;
    g_autofree char *asked = g_strconcat("http://", host ? host : "", NULL);
    bool ok = host && !host[strspn(host, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_:[]")] &&
              g_uri_split_network(asked, G_URI_FLAGS_NONE, NULL, &name, NULL, NULL) && name[0];
    struct MHD_Response *response =
        MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (ok) {
        int number = GPOINTER_TO_INT(port);
        g_autofree char *link = g_uri_join(G_URI_FLAGS_NONE, "https", NULL, name,
                                           number == HTTPS_PORT ? -1 : number, "/", NULL, NULL);
        MHD_add_response_header(response, MHD_HTTP_HEADER_LOCATION, link);
    }
    enum MHD_Result result =
        MHD_queue_response(connection, ok ? MHD_HTTP_SEE_OTHER : MHD_HTTP_BAD_REQUEST, response);
    MHD_destroy_response(response);
    return result;
}

struct MHD_Daemon *redirect_start(int socket_fd, int page_fd) {
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, GINT_TO_POINTER(address_port(page_fd)),
        MHD_OPTION_LISTEN_SOCKET, socket_fd,
        MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, CONNECTIONS_OF_ONE_ADDRESS,
        MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_MAX_S,
        MHD_OPTION_END);
    /* clang-format on */
}
