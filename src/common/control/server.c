#include "control/server.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"

struct control_server {
    struct sockaddr_un address;
    int lock_fd, listen_fd;
    int clients[CONTROL_CLIENTS_MAX];
    int next_slot; /* a newcomer takes the oldest slot, so silent clients cannot lock anyone out */
    control_handler *handle;
    void *context;
};

/* The lock is released when its process dies. That tells a live socket from a socket that a crash
 * left behind. */
static bool take_lock(struct control_server *server, struct error *err) {
    const char *socket_path = server->address.sun_path;
    char path[PATH_MAX];
    path_folder(socket_path, path);
    mkdir(path, 0750);
    text_format(path, sizeof path, "%s.lock", socket_path);
    server->lock_fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (server->lock_fd < 0)
        return error_system(err, errno, "cannot create %s", socket_path);
    if (flock(server->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    error_set(err, "another kmspin has %s", socket_path);
    err->code = EBUSY;
    return false;
}

static bool start_listening(struct control_server *server, struct error *err) {
    const char *path = server->address.sun_path;
    struct stat old;
    if (lstat(path, &old) == 0 && S_ISSOCK(old.st_mode))
        unlink(path);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    mode_t mask = umask(0117);
    bool ok = fd >= 0 && bind(fd, (void *)&server->address, sizeof server->address) == 0 &&
              listen(fd, CONTROL_CLIENTS_MAX) == 0;
    umask(mask);
    if (ok) {
        server->listen_fd = fd;
        return true;
    }
    error_system(err, errno, "cannot create %s", path);
    file_close(&fd);
    return false;
}

struct control_server *control_server_create(control_handler *handle, void *context,
                                             struct error *err) {
    struct control_server *server = alloc_zeroed(1, sizeof *server);
    *server = (struct control_server){
        .lock_fd = -1, .listen_fd = -1, .handle = handle, .context = context};
    for (int i = 0; i < CONTROL_CLIENTS_MAX; i++)
        server->clients[i] = -1;
    if (control_address(&server->address, err) && take_lock(server, err) &&
        start_listening(server, err))
        return server;
    control_server_destroy(server);
    return NULL;
}

void control_server_destroy(struct control_server *server) {
    if (!server)
        return;
    for (int i = 0; i < CONTROL_CLIENTS_MAX; i++)
        file_close(&server->clients[i]);
    if (server->listen_fd >= 0)
        unlink(server->address.sun_path);
    file_close(&server->listen_fd);
    file_close(&server->lock_fd);
    free(server);
}

void control_server_watch(const struct control_server *server,
                          struct pollfd fds[CONTROL_POLL_COUNT]) {
    for (int i = 0; i < CONTROL_CLIENTS_MAX; i++)
        fds[i] = (struct pollfd){.fd = server ? server->clients[i] : -1, .events = POLLIN};
    fds[CONTROL_CLIENTS_MAX] =
        (struct pollfd){.fd = server ? server->listen_fd : -1, .events = POLLIN};
}

static void serve(struct control_server *server, int client) {
    /* Plain recv() also drops any descriptors that a client sends along. */
    char request[CONTROL_REQUEST_SIZE] = "";
    if (recv(client, request, sizeof request - 1, MSG_DONTWAIT) <= 0)
        return;
    request[strcspn(request, "\r\n")] = '\0';
    text_make_printable(request);

    struct control_reply reply;
    reply.text[0] = '\0';
    reply.attachment = -1;
    bool ok = server->handle(server->context, request, &reply);
    char packet[CONTROL_REPLY_SIZE];
    text_format(packet, sizeof packet, "%s %s", ok ? "ok" : "error", reply.text);
    control_send(client, packet, reply.attachment);
    file_close(&reply.attachment);
}

bool control_server_run(struct control_server *server,
                        const struct pollfd fds[CONTROL_POLL_COUNT]) {
    if (!server)
        return false;
    /* Serve at most one client for each pass of the event loop, so that frames are drawn in
     * between. */
    for (int offset = 0; offset < CONTROL_CLIENTS_MAX; offset++) {
        int i = (server->next_slot + offset) % CONTROL_CLIENTS_MAX;
        if (fds[i].revents) {
            serve(server, server->clients[i]);
            file_close(&server->clients[i]);
            return true;
        }
    }
    int client = fds[CONTROL_CLIENTS_MAX].revents
                     ? accept4(server->listen_fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)
                     : -1;
    if (client >= 0) {
        file_close(&server->clients[server->next_slot]);
        server->clients[server->next_slot] = client;
        server->next_slot = (server->next_slot + 1) % CONTROL_CLIENTS_MAX;
    }
    return false;
}
