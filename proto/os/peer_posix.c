#include "proto/os/peer.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/socket_posix.h"
#include <errno.h>
#include <netdb.h>
#include <stdio.h>

void peer_name_local(os_handle connection, char name[PEER_NAME_SIZE]) {
    pid_t id = socket_peer_process(descriptor_of(connection));
    snprintf(name, PEER_NAME_SIZE, "pid %ld", id < 0 ? 0L : (long)id);
}

/* Returns whether it is a loopback address. */
static bool format_address(const struct sockaddr_storage *address, char name[PEER_NAME_SIZE]) {
    char host[INET6_ADDRSTRLEN] = "", port[8] = "";
    getnameinfo((const struct sockaddr *)address, sizeof *address, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, PEER_NAME_SIZE, address->ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
}

void peer_name_remote(os_handle connection, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    getpeername(descriptor_of(connection), (struct sockaddr *)&address, &(socklen_t){sizeof address});
    format_address(&address, name);
}

bool peer_name_listener(os_handle listener, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    getsockname(descriptor_of(listener), (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return format_address(&address, name);
}

void peer_tune(os_handle connection) {
    socket_keep_alive(descriptor_of(connection));
}

bool peer_has_left(os_handle connection) {
    char next;
    ssize_t count = recv(descriptor_of(connection), &next, 1, MSG_PEEK);
    if (count < 0) return errno != EAGAIN && errno != EINTR;
    return count == 0;
}
