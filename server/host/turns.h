/* Ends the service's turn each time round the loop, and decides how long the loop may then sleep. */
#ifndef HOST_TURNS_H
#define HOST_TURNS_H

#include "server/host/checkpoint.h"
#include "server/host/connections.h"
#include "server/host/spin.h"

struct turns {
    struct service *service;
    struct connections *connections;
    struct checkpoint checkpoint;
    struct spin spin;
    int64_t busy_until_us;
    uv_prepare_t before_sleep;
    uv_idle_t hurry;
    uv_timer_t alarm;
};

void turns_start(struct turns *turns, uv_loop_t *loop, struct service *service,
                 struct connections *connections);

/* Ends a last turn, and sends what it can of the output. */
void turns_stop(struct turns *turns);

/* Call once the loop has ended. */
void turns_free(struct turns *turns);

#endif
