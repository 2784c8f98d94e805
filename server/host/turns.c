#include "server/host/turns.h"

#include "proto/os/wait.h"

/* SQLite's locks are kept while requests come at least this often. That takes about a third off each round
 * trip. */
#define KEEP_LOCKS_US 20000
#define LONG_SLEEP_US 100000

/* These two only keep the loop from sleeping; the work is in on_turn. */
static void on_hurry(uv_idle_t *idle) {
    (void)idle;
}

static void on_alarm(uv_timer_t *timer) {
    (void)timer;
}

/* Returns when to look again. */
static int64_t keep_locks_while_busy(struct turns *turns, int64_t now_us) {
    if (turns->spin.quick_turns && turns->connections->read_at_us)
        turns->busy_until_us = now_us + KEEP_LOCKS_US;
    bool busy = now_us < turns->busy_until_us;
    store_keep_locks(service_store(turns->service), busy);
    return busy ? turns->busy_until_us : SERVICE_NO_DEADLINE;
}

/* The system may let a sleep run over by a thousandth of its length, so a long one ends early, and the turn
 * after it sets a short one. libuv counts whole milliseconds. */
static uint64_t sleep_ms(int64_t wait_us) {
    if (wait_us > LONG_SLEEP_US) return (uint64_t)(wait_us - wait_us / 500) / 1000 - 1;
    return (uint64_t)(wait_us + 999) / 1000;
}

static void wake_by(struct turns *turns, int64_t deadline_us, int64_t now_us) {
    if (deadline_us <= now_us)
        uv_idle_start(&turns->hurry, on_hurry);
    else
        uv_idle_stop(&turns->hurry);
    if (deadline_us <= now_us || deadline_us == SERVICE_NO_DEADLINE) {
        uv_timer_stop(&turns->alarm);
        return;
    }
    uv_update_time(turns->alarm.loop);
    uv_timer_start(&turns->alarm, on_alarm, sleep_ms(deadline_us - now_us), 0);
}

/* Runs just before the loop would sleep, so all that arrived since the last time shares one commit. */
static void on_turn(uv_prepare_t *before_sleep) {
    struct turns *turns = before_sleep->data;
    struct connections *connections = turns->connections;
    service_end_turn(turns->service, clock_now());
    bool flood = connections_flush(connections, true);
    checkpoint_advance(&turns->checkpoint);
    int64_t now_us = clock_steady_us();
    bool spins = spin_after_turn(&turns->spin, connections->read_at_us, now_us, flood);
    if (!spins) connections_flush(connections, false);

    int64_t deadline_us = keep_locks_while_busy(turns, now_us);
    int64_t service_us = service_deadline(turns->service);
    if (service_us < deadline_us) deadline_us = service_us;
    if (spins) deadline_us = now_us;
    /* The client may be waiting for this very core. */
    if (spins && !connections->read_at_us) wait_for_others();
    connections->read_at_us = 0;
    wake_by(turns, deadline_us, now_us);
}

void turns_start(struct turns *turns, uv_loop_t *loop, struct service *service,
                 struct connections *connections) {
    *turns = (struct turns){.service = service, .connections = connections};
    checkpoint_init(&turns->checkpoint, loop, service_store(service));
    uv_idle_init(loop, &turns->hurry);
    uv_timer_init(loop, &turns->alarm);
    uv_prepare_init(loop, &turns->before_sleep);
    turns->before_sleep.data = turns;
    uv_prepare_start(&turns->before_sleep, on_turn);
}

void turns_stop(struct turns *turns) {
    service_end_turn(turns->service, clock_now());
    connections_flush(turns->connections, false);
    checkpoint_stop(&turns->checkpoint);
    uv_close((uv_handle_t *)&turns->before_sleep, NULL);
    uv_close((uv_handle_t *)&turns->hurry, NULL);
    uv_close((uv_handle_t *)&turns->alarm, NULL);
}

void turns_free(struct turns *turns) {
    checkpoint_close(&turns->checkpoint);
}
