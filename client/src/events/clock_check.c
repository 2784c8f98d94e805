#include "client/src/events/clock_check.h"

#include "client/src/events/notifications.h"
#include "proto/wire/keys.h"

/* An error counts as an answer, or it would be asked for again and again. */
static void on_answer(void *context, const struct reply *reply) {
    struct clock_check *check = context;
    if (!reply->is_answer) return;
    check->mirror->clock.needs_check = false;
    notifications_take_answer(check->requests->connection, check->mirror, reply->result, check->asked_us);
}

/* Any question about a change will do: only its snapshot is wanted. */
void clock_check_ask(struct clock_check *check) {
    if (!check->mirror->clock.needs_check || request_is_waiting(&check->question)) return;
    if (check->requests->connection->output.len) return;
    struct buffer *out = requests_begin(check->requests, METHOD_CAN_BACK, 2);
    pack_int(out, GF_GLOBAL);
    map_bool(map_open(out), KEY_SNAPSHOT, true);
    check->asked_us = clock_steady_us();
    requests_queue(check->requests, &check->question, on_answer, check);
}
