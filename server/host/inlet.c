/* The host's end. */
#include "server/host/inlet.h"

#include <stdlib.h>

void inlet_wake_game(struct inlet *inlet) {
    if (!atomic_exchange(&inlet->game_is_woken, true)) wakeup_set(&inlet->game_wakeup);
}

static void end_session(struct inlet *inlet) {
    if (inlet->session) session_close(inlet->session);
    inlet->session = NULL;
    inlet->serving->host_has_left = true;
    inlet_wake_game(inlet);
    uv_async_send(&inlet->host_wakeup); /* for the next connection */
}

static void send_output(struct inlet *inlet, slice output) {
    struct inlet_connection *connection = inlet->serving;
    size_t sent = connection->game_has_left ? output.len : ring_write(&connection->replies, output);
    if (sent < output.len) {
        /* The game may have made room before it could see this. */
        connection->host_wants_room = true;
        sent += ring_write(&connection->replies, slice_from(output, sent));
    }
    if (!sent) return;
    session_sent(inlet->session, sent);
    inlet_wake_game(inlet);
}

void inlet_flush(struct inlet *inlet) {
    const struct inlet_connection *connection = inlet->serving;
    send_output(inlet, session_output(inlet->session));
    enum session_wish wish = session_wish(inlet->session);
    if (wish == SESSION_ABORT || (wish == SESSION_FINISH && !session_output(inlet->session).len))
        end_session(inlet);
    else if (wish == SESSION_READ && (ring_unread(&connection->requests) || connection->game_has_left))
        uv_async_send(&inlet->host_wakeup);
}

static void take_input(struct inlet *inlet) {
    struct inlet_connection *connection = inlet->serving;
    bool has_left = connection->game_has_left; /* before the read, which then has all that it sent */
    size_t count = ring_read(&connection->requests, inlet->incoming, sizeof inlet->incoming);
    if (!count) {
        if (has_left) session_end_input(inlet->session);
        return;
    }
    if (atomic_exchange(&connection->game_wants_room, false)) inlet_wake_game(inlet);
    struct moment now = clock_now();
    if (!*inlet->read_at_us) *inlet->read_at_us = now.steady_us;
    session_receive(inlet->session, (slice){inlet->incoming, count}, now);
}

/* False if the game has made no other. */
static bool take_next_connection(struct inlet *inlet) {
    struct inlet_connection *next = inlet->serving ? inlet->serving->next : inlet->first;
    if (!next) return false;
    free(inlet->serving);
    inlet->serving = next;
    inlet->session = session_open(inlet->service, "hosting", false, NULL, clock_now());
    if (!inlet->session) end_session(inlet);
    return true;
}

static void on_woken(uv_async_t *wakeup) {
    struct inlet *inlet = wakeup->data;
    if (!inlet->session && !take_next_connection(inlet) && inlet->stops_loop) uv_stop(wakeup->loop);
    if (!inlet->session) return;
    if (session_wish(inlet->session) == SESSION_READ) take_input(inlet);
    inlet_flush(inlet);
}

int inlet_open(struct inlet *inlet, uv_loop_t *loop, struct service *service, int64_t *read_at_us,
               struct fault *fault) {
    os_error error = wakeup_open(&inlet->game_wakeup);
    if (error) return FAULT(fault, "Cannot connect the game to its host: %s.", os_error_text(error));
    inlet->service = service;
    inlet->read_at_us = read_at_us;
    uv_async_init(loop, &inlet->host_wakeup, on_woken);
    inlet->host_wakeup.data = inlet;
    return 0;
}

void inlet_stop_loop_when_done(struct inlet *inlet) {
    inlet->stops_loop = true;
    uv_async_send(&inlet->host_wakeup);
}

void inlet_close(struct inlet *inlet) {
    if (inlet->session) session_close(inlet->session);
    struct inlet_connection *connection = inlet->serving ? inlet->serving : inlet->first;
    while (connection) {
        struct inlet_connection *next = connection->next;
        free(connection);
        connection = next;
    }
    uv_close((uv_handle_t *)&inlet->host_wakeup, NULL);
    wakeup_close(&inlet->game_wakeup);
}
