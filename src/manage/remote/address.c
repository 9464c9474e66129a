#include "remote/address.h"

#include <errno.h>
#include <glib.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <string.h>

#include "base/file.h"

#define BACKLOG 256

static int listen_on(const struct addrinfo *address) {
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (fd >= 0 &&
        (bind(fd, address->ai_addr, address->ai_addrlen) != 0 || listen(fd, BACKLOG) != 0)) {
        int code = errno;
        file_close(&fd);
        errno = code;
    }
    return fd;
}

static int listen_at(const char *host, const char *port, struct error *err) {
    struct addrinfo *address = NULL;
    if (getaddrinfo(host, port,
                    &(struct addrinfo){.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM},
                    &address) != 0) {
        error_set(err, "\"%s\" is not an address", host);
        return -1;
    }
    int fd = listen_on(address);
    if (fd < 0)
        error_system(err, errno, "cannot listen on port %s", port);
    freeaddrinfo(address);
    return fd;
}

int address_listen(const char *place, struct error *err) {
    g_autofree char *host = g_strdup(place + (place[0] == '['));
    char *port = strrchr(host, ':');
    if (!port || !g_ascii_string_to_unsigned(port + 1, 10, 0, G_MAXUINT16, NULL, NULL)) {
        error_set(err, "write an address and a port, such as 127.0.0.1:8443 or :443");
        return -1;
    }
    *port++ = '\0';
    host[strcspn(host, "]")] = '\0';
    int fd = listen_at(host[0] ? host : "::", port, err);
    return fd < 0 && !host[0] && err->code == EAFNOSUPPORT ? listen_at("0.0.0.0", port, err) : fd;
}

static bool find_own_address(char host[NI_MAXHOST]) {
    struct ifaddrs *all = NULL;
    bool is_found = false;
    getifaddrs(&all);
    for (const struct ifaddrs *each = all; each && !is_found; each = each->ifa_next)
        is_found = each->ifa_addr && each->ifa_addr->sa_family == AF_INET &&
                   (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING &&
                   getnameinfo(each->ifa_addr, sizeof(struct sockaddr_in), host, NI_MAXHOST, NULL,
                               0, NI_NUMERICHOST) == 0;
    freeifaddrs(all);
    return is_found;
}

char *address_link(int socket_fd) {
    struct sockaddr_storage own;
    socklen_t size = sizeof own;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(socket_fd, (void *)&own, &size) != 0 ||
        getnameinfo((void *)&own, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return NULL;
    if ((strcmp(host, "::") == 0 || strcmp(host, "0.0.0.0") == 0) && !find_own_address(host))
        return NULL;
    bool is_usual = address_port(socket_fd) == HTTPS_PORT, is_six = strchr(host, ':');
    return g_strconcat("https://", is_six ? "[" : "", host, is_six ? "]" : "", is_usual ? "" : ":",
                       is_usual ? "" : port, NULL);
}

int address_port(int socket_fd) {
    struct sockaddr_in6 own = {0}; /* the port has the same place in a sockaddr_in */
    getsockname(socket_fd, (void *)&own, &(socklen_t){sizeof own});
    return ntohs(own.sin6_port);
}
