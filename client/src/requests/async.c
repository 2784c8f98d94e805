#include "client/src/requests/async.h"

#include "client/src/requests/outcome.h"
#include "client/src/values/value.h"
#include "proto/os/clock.h"
#include "proto/os/self.h"
#include "proto/wire/keys.h"
#include <assert.h>
#include <stdlib.h>

struct async_slot {
    struct request request;
    struct async *async;
    enum request_kind kind;
    int64_t deadline_us;
    struct async_callback callback;
    int64_t seq;
    gf_value *value; /* for on_reply */
    union {
        gf_outcome outcome; /* for on_outcome */
        struct {
            gf_result error;
            struct fault fault;
        };
    };
};

static struct async_slot *slot_at(const struct async *async, size_t count) {
    return &async->ring[count % async->capacity];
}

bool async_init(struct async *async, struct requests *requests, size_t capacity) {
    async->requests = requests;
    async->capacity = capacity;
    async->ring = calloc(capacity, sizeof *async->ring);
    return async->ring != NULL;
}

void async_free(struct async *async) {
    for (size_t i = async->delivered; i < async->added; i++) gf_value_free(slot_at(async, i)->value);
    free(async->ring);
}

static void keep_error(struct async_slot *slot, gf_result error, const char *message) {
    if (slot->callback.on_outcome) {
        outcome_from_error(error, message, &slot->outcome);
    } else {
        slot->error = error;
        fault_format(&slot->fault, "%s", message);
    }
}

static void keep_result(struct async_slot *slot, const msgpack_object *result) {
    if (slot->callback.on_outcome) {
        outcome_from_result(result, &slot->outcome);
        slot->seq = slot->outcome.seq;
    } else if (slot->callback.on_reply) {
        slot->seq = object_int(object_get(result, KEY_SEQ));
        slot->value = (gf_value *)object_copy(result);
        if (slot->value)
            keep_error(slot, GF_OK, "");
        else
            keep_error(slot, GF_ERR_MEMORY, "Out of memory.");
    }
}

/* The daemon turns to the requests behind a long one only when that is done, so their time starts then. */
static void renew_deadlines(struct async *async) {
    int64_t now_us = clock_steady_us();
    for (size_t i = async->settled; i < async->added; i++) {
        struct async_slot *slot = slot_at(async, i);
        slot->deadline_us = now_us + requests_timeout_us(async->requests, slot->kind);
    }
}

static void settle(void *context, const struct reply *reply) {
    struct async_slot *slot = context;
    struct async *async = slot->async;
    if (!reply->is_answer && slot->kind != REQUEST_READ) {
        struct fault fault;
        gf_result error = outcome_unknown(&fault, reply->message);
        keep_error(slot, error, fault.message);
    } else if (reply->error) {
        keep_error(slot, reply->error, reply->message);
    } else {
        keep_result(slot, reply->result);
    }
    while (async_is_waiting(async) && !request_is_waiting(&slot_at(async, async->settled)->request))
        async->settled++;
    if (slot->kind == REQUEST_LONG_WRITE && reply->is_answer) renew_deadlines(async);
}

gf_result async_send(struct async *async, enum request_kind kind, struct async_callback callback) {
    struct requests *requests = async->requests;
    gf_result error = requests_check_connection(requests);
    if (error) return error;
    if (async->added - async->delivered == async->capacity)
        return REQUESTS_FAIL(
            requests, GF_ERR_QUEUE_FULL,
            "The limit of %zu async writes await their outcome. Call gf_poll, or raise async_limit.",
            async->capacity);
    struct async_slot *slot = slot_at(async, async->added);
    error = requests_queue(requests, &slot->request, settle, slot);
    if (error) return error;
    slot->async = async;
    slot->kind = kind;
    slot->deadline_us = clock_steady_us() + requests_timeout_us(requests, kind);
    slot->callback = callback;
    slot->seq = 0;
    slot->value = NULL;
    async->added++;
    if (kind != REQUEST_READ) {
        /* Not the process that opened the client: one that forks to detach goes on with it in the child. */
        if (!async->unanswered_id) async->writer = self_id();
        async->unanswered_id = slot->request.id;
    }
    if (!requests->connection->transport->sending_is_work) connection_send(requests->connection);
    return GF_OK;
}

void async_note_reply(struct async *async, uint32_t id) {
    if (id == async->unanswered_id) async->unanswered_id = 0;
}

void async_note_drop(struct async *async) {
    async->unanswered_id = 0;
}

int64_t async_deadline(const struct async *async) {
    return async_is_waiting(async) ? slot_at(async, async->settled)->deadline_us : NO_DEADLINE;
}

void async_expire(struct async *async, int64_t now_us) {
    while (async_deadline(async) <= now_us)
        request_give_up(&slot_at(async, async->settled)->request, GF_ERR_TIMEOUT,
                        "The daemon did not answer in time.");
}

int64_t async_next_seq(const struct async *async) {
    assert(async_ready(async));
    return slot_at(async, async->delivered)->seq;
}

void async_deliver(struct async *async) {
    assert(async_ready(async));
    struct async_slot done = *slot_at(async, async->delivered); /* its slot is the callback's to use */
    const struct async_callback *callback = &done.callback;
    async->delivered++;
    if (callback->on_outcome) callback->on_outcome(&done.outcome, callback->user);
    if (callback->on_reply) callback->on_reply(done.error, done.value, done.fault.message, callback->user);
    gf_value_free(done.value);
}

void async_forget(struct async *async, const void *owner) {
    for (size_t i = async->delivered; i < async->added; i++) {
        struct async_callback *callback = &slot_at(async, i)->callback;
        if (callback->owner == owner) *callback = (struct async_callback){0};
    }
}

void async_finish_writes(struct async *async) {
    if (!async->unanswered_id || async->writer != self_id()) return;
    struct connection *connection = async->requests->connection;
    int64_t deadline_us = clock_steady_us() + requests_timeout_us(async->requests, REQUEST_WRITE);
    for (int timeout_ms = 1; async->unanswered_id && timeout_ms;) {
        connection_flush(connection);
        if (connection_is_down(connection)) return;
        timeout_ms = clock_ms_until(deadline_us);
        if (connection_wait(connection, timeout_ms) == WAIT_READY) connection_read(connection, NULL);
    }
}
