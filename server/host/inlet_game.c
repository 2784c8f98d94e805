/* The game's end. */
#include "server/host/inlet.h"

#include <stdlib.h>

bool inlet_connect(struct inlet *inlet) {
    struct inlet_connection *connection = calloc(1, sizeof *connection);
    if (!connection) return false;
    if (inlet->latest)
        inlet->latest->next = connection;
    else
        inlet->first = connection;
    inlet->latest = connection;
    uv_async_send(&inlet->host_wakeup);
    return true;
}

ptrdiff_t inlet_send(struct inlet *inlet, slice bytes) {
    struct inlet_connection *connection = inlet->latest;
    if (connection->host_has_left) return -1;
    size_t sent = ring_write(&connection->requests, bytes);
    if (sent < bytes.len) {
        /* The host may have made room before it could see this. */
        connection->game_wants_room = true;
        sent += ring_write(&connection->requests, slice_from(bytes, sent));
    }
    if (sent) uv_async_send(&inlet->host_wakeup);
    return (ptrdiff_t)sent;
}

void inlet_clear_wakeup(struct inlet *inlet) {
    /* If the host has not come to setting it yet, it stays to be cleared next time. */
    if (inlet->game_is_woken && wakeup_clear(&inlet->game_wakeup)) inlet->game_is_woken = false;
}

ptrdiff_t inlet_receive(struct inlet *inlet, char *into, size_t size) {
    struct inlet_connection *connection = inlet->latest;
    bool has_left = connection->host_has_left; /* before the read, which then has all that it sent */
    size_t count = ring_read(&connection->replies, into, size);
    if (!count) return has_left ? -1 : 0;
    if (atomic_exchange(&connection->host_wants_room, false)) uv_async_send(&inlet->host_wakeup);
    /* Like a socket, it stays ready while there is more to tell. */
    if (has_left || ring_unread(&connection->replies)) inlet_wake_game(inlet);
    return (ptrdiff_t)count;
}

enum wait_result inlet_wait(struct inlet *inlet, bool to_send, int timeout_ms) {
    struct inlet_connection *connection = inlet->latest;
    if (!connection || connection->game_has_left) return wait_asleep(timeout_ms);
    if (to_send) connection->game_wants_room = true;
    if (to_send && ring_room(&connection->requests)) return WAIT_READY;
    return wakeup_wait(&inlet->game_wakeup, timeout_ms);
}

void inlet_disconnect(struct inlet *inlet) {
    if (!inlet->latest) return;
    inlet->latest->game_has_left = true;
    uv_async_send(&inlet->host_wakeup);
}
