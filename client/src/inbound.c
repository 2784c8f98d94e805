/* Reads the daemon's frames, and hands each to the part of the client that it is for. */
#include "client/src/client.h"
#include "proto/wire/keys.h"

#define READ_SIZE (64 * KIB)
#define READS_IN_A_CALL 4
#define READS_WHILE_FETCHING 12 /* the missed events come on top of the live ones */
#define KEPT_INPUT (512 * KIB)

static const struct frame_limits reply_limits = {LIMIT_UNSENT_OUTPUT, 4 * MIB, FRAME_MAX_DEPTH};

static bool broken(gf_client *client, const char *why) {
    fault_format(&client->link_fault, "%s", why);
    link_drop(client, GF_ERR_DISCONNECTED);
    return false;
}

static bool next_object(gf_client *client, slice *bytes, msgpack_object *object) {
    return unpack_next(bytes, &client->zone, object) ||
           broken(client, "The daemon's message could not be decoded, or memory ran out.");
}

/* One event at a time, so that a long notification fits the zone and allocates nothing. */
static void take_events(gf_client *client, slice params) {
    msgpack_object object;
    size_t count;
    if (!frame_enter_array(&params, &count) || count < 2 || !next_object(client, &params, &object) ||
        !frame_enter_array(&params, &count))
        return;
    for (; count && next_object(client, &params, &object); count--) {
        struct event event;
        if (feed_read_event(&object, &event)) {
            mirror_advance(&client->mirror, &event);
            feed_take(&client->feed, &event);
        }
        msgpack_zone_clear(&client->zone);
    }
}

static void take_notification(gf_client *client, slice method, slice rest) {
    msgpack_object params;
    if (slice_is(method, "events")) {
        take_events(client, rest);
        return;
    }
    if (!next_object(client, &rest, &params)) return;
    const msgpack_object *snapshot = object_at(&params, 1);
    if (slice_is(method, "closing")) {
        fault_format(&client->link_fault, "The daemon closed the connection: %.*s",
                     SLICE_ARG(object_text(object_at(&params, 0))));
        link_drop(client, GF_ERR_DISCONNECTED);
    } else if (slice_is(method, "config")) {
        mirror_load(&client->mirror, snapshot, false);
        client->feed.config_changed = true;
        link_take_redirects(client, snapshot);
    } else if (slice_is(method, "gap")) {
        mirror_load(&client->mirror, snapshot, true);
        client->feed.wire_seq = client->mirror.state.seq;
        feed_note_gap(&client->feed, GAP_PRUNED, client->mirror.state.seq);
        link_take_redirects(client, snapshot);
    }
}

static gf_result read_error(const msgpack_object *error, struct fault *fault) {
    if (object_is_nil(error)) return GF_OK;
    int64_t number = object_int(object_at(error, 0));
    fault_format(fault, "%.*s", SLICE_ARG(object_text(object_at(error, 1))));
    if (number < RPC_BAD_REQUEST || number > RPC_NOT_FOUND) return GF_ERR_OTHER;
    return (gf_result)(GF_ERR_BAD_REQUEST - 1 + number);
}

/* A reply that no one waits for any more, after a deadline, is passed over. */
static void take_reply(gf_client *client, uint32_t id, slice rest, struct awaited *awaited) {
    msgpack_object error_object, result;
    if (!id || !next_object(client, &rest, &error_object) || !next_object(client, &rest, &result)) return;
    struct fault fault;
    gf_result error = read_error(&error_object, &fault);
    struct pending_write *write = pending_oldest(&client->pending);
    if (client->options.on_warning) client_warn(client, object_text(object_get(&result, KEY_WARNING)));
    if (id == client->unanswered_id) client->unanswered_id = 0;
    if (awaited && id == awaited->id) {
        *awaited = (struct awaited){id, true, error, result};
        if (error) client->error = fault;
    } else if (write && id == write->id) {
        if (error)
            outcome_from_error(error, fault.message, &write->outcome);
        else if (write->on_reply)
            pending_take_value(write, &result);
        else
            outcome_from_result(&result, &write->outcome);
        client->pending.settled++;
    } else if (id == client->feed.fetch_id) {
        feed_take_history(client, &result);
    } else if (id == client->hook_checks.request_id) {
        hook_checks_take_reply(client, &result);
    } else if (client->link == LINK_GREETING) {
        link_take_reply(client, id, error, &fault, &result);
    } else {
        worlds_take_reply(client, id, error);
    }
}

static void take_frame(gf_client *client, slice frame, struct awaited *awaited) {
    msgpack_object type, second;
    size_t count;
    msgpack_zone_clear(&client->zone);
    if (!frame_enter_array(&frame, &count) || count < 3)
        broken(client, "What answers at this address is not a GameFlow daemon.");
    else if (!next_object(client, &frame, &type) || !next_object(client, &frame, &second))
        return;
    else if (object_int(&type) == MESSAGE_NOTIFICATION)
        take_notification(client, object_text(&second), frame);
    else if (object_int(&type) == MESSAGE_REPLY && count == 4)
        take_reply(client, (uint32_t)object_int(&second), frame, awaited);
}

/* False if it stopped before the input ran out. */
static bool take_frames(gf_client *client, struct awaited *awaited) {
    while (client->link != LINK_DOWN && !(awaited && awaited->answered)) {
        slice bytes = slice_from(buffer_slice(&client->input), client->input_at);
        enum frame_status status = frame_scan(&client->scanner, bytes, &reply_limits);
        if (status == FRAME_PARTIAL) return true;
        if (status != FRAME_COMPLETE)
            return broken(client, "What answers at this address is not a GameFlow daemon.");
        bytes.len = client->scanner.offset;
        client->input_at += bytes.len;
        frame_restart(&client->scanner);
        take_frame(client, bytes, awaited);
    }
    client->input_unread |= client->input_at < client->input.len;
    return false;
}

void inbound_read(gf_client *client, struct awaited *awaited) {
    struct buffer *input = &client->input;
    client->input_unread = false;
    int most_reads = client->feed.fetch_id ? READS_WHILE_FETCHING : READS_IN_A_CALL;
    bool more = true;
    for (int reads = 0; take_frames(client, awaited) && more; reads++) {
        client->input_unread = reads == most_reads;
        if (client->input_unread) return;
        buffer_consume(input, client->input_at);
        client->input_at = 0;
        if (!input->len) buffer_release(input, KEPT_INPUT);
        if (!buffer_reserve(input, READ_SIZE)) {
            fault_format(&client->link_fault, "Out of memory.");
            link_drop(client, GF_ERR_MEMORY);
            return;
        }
        ptrdiff_t count = client->transport->receive(client->transport, input->data + input->len, READ_SIZE,
                                                     &client->link_fault);
        if (count < 0) {
            link_drop(client, GF_ERR_DISCONNECTED);
            return;
        }
        input->len += (size_t)count;
        /* An embedded service works on a page of history only while it is being read. */
        more = (size_t)count == READ_SIZE || (client->feed.fetch_id && client->transport->sending_is_work);
        if (!count && !more) return;
    }
}
