/* The connection of a game that runs the host in its own process: two rings in memory. The game's thread
 * takes no lock, and makes no system call unless there is something to say or to hear.
 *
 * The game may hang up and connect again. The host finishes each connection before it takes the next. */
#ifndef HOST_INLET_H
#define HOST_INLET_H

#include "proto/base/ring.h"
#include "proto/os/wakeup.h"
#include "server/service/service.h"
#include <uv.h>

struct inlet_connection {
    struct ring requests, replies;
    atomic_bool game_has_left, host_has_left;
    atomic_bool game_wants_room, host_wants_room;
    /* Once the game has set it, this one is the host's to free. */
    _Atomic(struct inlet_connection *) next;
};

struct inlet {
    uv_async_t host_wakeup;
    struct wakeup game_wakeup;
    atomic_bool game_is_woken; /* the wakeup is set, or about to be */
    _Atomic(struct inlet_connection *) first;

    /* The game's own. */
    struct inlet_connection *latest;

    /* The host's own. */
    struct service *service;
    struct inlet_connection *serving;
    struct session *session;
    int64_t *read_at_us; /* see struct connections */
    bool stops_loop;
    char incoming[64 * KIB];
};

/* For the host's thread. An inlet's session has no owner. */
int inlet_open(struct inlet *inlet, uv_loop_t *loop, struct service *service, int64_t *read_at_us,
               struct fault *fault);
void inlet_flush(struct inlet *inlet);
/* Stops the loop once the game has left, and all that it sent has been carried out. */
void inlet_stop_loop_when_done(struct inlet *inlet);
void inlet_close(struct inlet *inlet);

/* For either thread. */
void inlet_wake_game(struct inlet *inlet);

/* For the game's thread, while the host runs; as struct transport has them. False if memory ran out. */
bool inlet_connect(struct inlet *inlet);
ptrdiff_t inlet_send(struct inlet *inlet, slice bytes);
ptrdiff_t inlet_receive(struct inlet *inlet, char *into, size_t size);
enum wait_result inlet_wait(struct inlet *inlet, bool to_send, int timeout_ms);
void inlet_disconnect(struct inlet *inlet);

/* Call it before looking for what the host has sent, so that whatever comes later wakes the game again. */
void inlet_clear_wakeup(struct inlet *inlet);

#endif
