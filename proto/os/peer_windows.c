#include "proto/os/peer.h"

#include "proto/os/tcp_windows.h"
#include <stdio.h>

static SOCKET socket_of(os_handle handle) {
    return (SOCKET)handle_to_native(handle);
}

void peer_name_local(os_handle connection, char name[PEER_NAME_SIZE]) {
    ULONG process = 0;
    GetNamedPipeClientProcessId(handle_of(connection), &process);
    snprintf(name, PEER_NAME_SIZE, "pid %lu", process);
}

static void format_address(struct sockaddr_storage *address, int size, char name[PEER_NAME_SIZE]) {
    wchar_t wide[PEER_NAME_SIZE] = L"";
    WSAAddressToStringW((struct sockaddr *)address, (DWORD)size, NULL, wide, &(DWORD){PEER_NAME_SIZE});
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, PEER_NAME_SIZE, NULL, NULL);
}

void peer_name_remote(os_handle connection, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    getpeername(socket_of(connection), (struct sockaddr *)&address, &size);
    format_address(&address, size, name);
}

bool peer_name_listener(os_handle listener, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    getsockname(socket_of(listener), (struct sockaddr *)&address, &size);
    format_address(&address, size, name);
    return slice_begins(slice_of(name), "127.") || slice_begins(slice_of(name), "[::1]");
}

void peer_tune(os_handle connection) {
    tcp_tune(socket_of(connection));
}

/* Windows gives up on data that is not acknowledged after five tries, which is soon enough. */
enum peer_health peer_check(os_handle connection) {
    (void)connection;
    return PEER_WELL;
}

bool peer_has_left(os_handle connection) {
    char next;
    int count = recv(socket_of(connection), &next, 1, MSG_PEEK);
    if (count < 0) return WSAGetLastError() != WSAEWOULDBLOCK;
    return count == 0;
}
