#include "remote/connections.h"

#include <glib.h>
#include <netinet/in.h>

#include "remote/lock.h"

struct connection {
    int fd;
    uint64_t address_hash;
    bool is_busy;
};

static GMutex lock;
static GQueue all = G_QUEUE_INIT; /* the least recently used comes first */

static uint64_t hash_of(const struct sockaddr *address) {
    const struct sockaddr_in6 *six = (const void *)address;
    const struct sockaddr_in *four = (const void *)address;
    return address->sa_family == AF_INET6
               ? hash_bytes(HASH_START, &six->sin6_addr, sizeof six->sin6_addr)
               : hash_bytes(HASH_START, &four->sin_addr, sizeof four->sin_addr);
}

/* The connection with the highest weight is closed. Idle connections go before busy connections,
 * and then those from the address that has the most connections. */
static int weight_of(const struct connection *connection) {
    int weight = connection->is_busy ? 0 : 2 * CONNECTIONS_MAX;
    for (const GList *link = all.head; link; link = link->next)
        weight += ((struct connection *)link->data)->address_hash == connection->address_hash;
    return weight;
}

static void close_one(void) {
    struct connection *chosen = NULL;
    int most = 0;
    for (const GList *link = all.head; link; link = link->next) {
        int weight = weight_of(link->data);
        if (weight > most) {
            most = weight;
            chosen = link->data;
        }
    }
    /* This wakes the connection's own thread, which closes the socket. */
    if (g_queue_remove(&all, chosen) && chosen)
        shutdown(chosen->fd, SHUT_RDWR);
}

void connections_note(void *, struct MHD_Connection *connection, void **context,
                      enum MHD_ConnectionNotificationCode code) {
    LOCK_UNTIL_RETURN(&lock);
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        g_queue_remove(&all, *context);
        g_clear_pointer(context, g_free);
        return;
    }
    if (all.length >= CONNECTIONS_MAX)
        close_one();
    struct connection *own = *context = g_new0(struct connection, 1);
    own->fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    own->address_hash = hash_of(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    g_queue_push_tail(&all, own);
}

void connections_set_busy(struct MHD_Connection *connection, bool is_busy) {
    struct connection *own =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    LOCK_UNTIL_RETURN(&lock);
    own->is_busy = is_busy;
    if (is_busy && g_queue_remove(&all, own))
        g_queue_push_tail(&all, own);
}
