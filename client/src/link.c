/* Brings the connection up, and up again after it drops. Nothing here waits. */
#include "client/src/client.h"
#include "proto/wire/keys.h"

#define FIRST_BACK_OFF_US (10 * (int64_t)1000)
#define LONGEST_BACK_OFF_US (500 * (int64_t)1000)

void link_drop(gf_client *client, gf_result why) {
    client->transport->disconnect(client->transport);
    client->dropped |= client->link == LINK_UP;
    client->link = LINK_DOWN;
    client->link_result = why;
    client->error = client->link_fault;
    client->back_off_us = !client->back_off_us ? FIRST_BACK_OFF_US : client->back_off_us * 2;
    if (client->back_off_us > LONGEST_BACK_OFF_US) client->back_off_us = LONGEST_BACK_OFF_US;
    client->link_deadline_us = clock_steady_us() + client->back_off_us;
    /* Unsent requests go with it: nothing is ever sent on a later connection. */
    buffer_clear(&client->output);
    buffer_clear(&client->input);
    client->input_at = 0;
    client->input_unread = false;
    frame_restart(&client->scanner);
    client->unanswered_id = 0;
    client->hook_checks.request_id = 0;
    client->feed.fetch_id = 0;
    pending_give_up(&client->pending, INT64_MAX, client->link_fault.message);
    worlds_lost(client);
}

static bool queue_greeting(gf_client *client, enum greeting step) {
    gf_result result = request_queue(client);
    client->greeting_ids[step] = client->last_id;
    if (!result) return true;
    client->link_fault = client->error;
    link_drop(client, result);
    return false;
}

static void greet(gf_client *client) {
    const gf_options *options = &client->options;
    struct map hello = request_with_options(client, "hello");
    map_int(hello, KEY_PROTOCOL, PROTOCOL_VERSION);
    map_optional(hello, KEY_NAME, slice_of(options->name));
    map_optional(hello, KEY_INSTANCE, slice_of(options->instance));
    map_optional(hello, KEY_TOKEN, slice_of(options->token));
    if (options->must_exist) map_bool(hello, KEY_CREATE, false);
    queue_greeting(client, GREETING_HELLO);
}

/* Only after the hello has succeeded, or these would land on the default instance. */
static void join(gf_client *client) {
    if (client->options.new_run) {
        request_begin(client, "reset", 0);
        if (!queue_greeting(client, GREETING_RESET)) return;
        client->options.new_run = false; /* like any write, it is never sent twice */
    }
    struct map subscribe = request_with_options(client, "subscribe");
    if (client->mirror.filled) {
        map_int(subscribe, KEY_AFTER, client->mirror.state.seq);
        map_int(subscribe, KEY_AFTER_TIME_US, client->mirror.state.time_us);
    }
    queue_greeting(client, GREETING_SUBSCRIBE);
}

static void renew_deadline(gf_client *client) {
    client->link_deadline_us = clock_steady_us() + (int64_t)client->options.timeout_ms * 1000;
}

void link_start(gf_client *client) {
    if (client->transport->connect(client->transport, &client->link_fault)) {
        link_drop(client, GF_ERR_DISCONNECTED);
        return;
    }
    client->link = LINK_GREETING;
    client->greeted = false;
    renew_deadline(client);
    memset(client->greeting_ids, 0, sizeof client->greeting_ids);
    greet(client);
}

bool link_take_redirects(gf_client *client, const msgpack_object *snapshot) {
    if (mirror_load_redirects(&client->mirror, snapshot)) return true;
    fault_format(&client->link_fault, "Out of memory.");
    link_drop(client, GF_ERR_MEMORY);
    return false;
}

static void resume(gf_client *client, const msgpack_object *result) {
    struct mirror *mirror = &client->mirror;
    enum gap gap = !mirror->filled                            ? GAP_FIRST_FILL
                   : object_bool(object_get(result, KEY_GAP)) ? GAP_OTHER_HISTORY
                                                              : GAP_NONE;
    int64_t revision = mirror->config_revision, after = mirror->state.seq;
    mirror_load(mirror, object_get(result, KEY_SNAPSHOT), true);
    client->feed.wire_seq = gap ? mirror->state.seq : after;
    client->feed.config_changed |= gap != GAP_FIRST_FILL && revision != mirror->config_revision;
    if (gap) feed_note_gap(&client->feed, gap, mirror->state.seq);
}

/* The link counts as up only once its worlds are, so that the game's first request finds them. */
void link_take_reply(gf_client *client, uint32_t id, gf_result error, const struct fault *fault,
                     const msgpack_object *result) {
    const uint32_t *ids = client->greeting_ids;
    renew_deadline(client); /* each step has its own, however seldom the game polls */
    if (client->greeted) {
        worlds_take_reply(client, id, error);
    } else if (error) {
        client->options.new_run |= id == ids[GREETING_RESET];
        client->link_fault = *fault;
        link_drop(client, error);
    } else if (id == ids[GREETING_HELLO]) {
        client->read_only = object_bool(object_get(result, KEY_READ_ONLY));
        client->greeted = client->bare;
        /* A new instance has just begun its first run. */
        if (object_bool(object_get(result, KEY_NEW_INSTANCE))) client->options.new_run = false;
        if (!client->bare) join(client);
    } else if (id == ids[GREETING_SUBSCRIBE]) {
        resume(client, result);
        if (!link_take_redirects(client, object_get(result, KEY_SNAPSHOT))) return;
        client->greeted = true;
        worlds_restore(client);
    }
    if (!client->greeted || worlds_are_opening(client)) return;
    client->link = LINK_UP;
    client->back_off_us = 0;
}

int64_t link_deadline(const gf_client *client) {
    if (client->link != LINK_UP) return client->link_deadline_us;
    const struct pending_write *write = pending_oldest(&client->pending);
    int64_t deadline_us = write ? write->deadline_us : INT64_MAX;
    return client->worlds_due_us && client->worlds_due_us < deadline_us ? client->worlds_due_us : deadline_us;
}

static void meet_deadlines(gf_client *client) {
    int64_t now_us = clock_steady_us();
    if (link_deadline(client) > now_us) return;
    if (client->link == LINK_DOWN) {
        link_start(client);
    } else if (client->link == LINK_GREETING) {
        fault_format(&client->link_fault, "The daemon did not answer within %d ms.",
                     client->options.timeout_ms);
        link_drop(client, GF_ERR_TIMEOUT);
    } else {
        /* A reply that is here but unread is not late. */
        if (!client->input_unread)
            pending_give_up(&client->pending, now_us, "The daemon did not answer in time.");
        if (client->worlds_due_us && client->worlds_due_us <= now_us) worlds_restore(client);
    }
}

static void ask_for_what_is_due(gf_client *client) {
    if (client->link != LINK_UP) return;
    if (feed_needs_fetch(&client->feed)) feed_fetch(client);
    if (hook_checks_are_due(client)) hook_checks_ask(client);
}

void link_service(gf_client *client) {
    ask_for_what_is_due(client);
    request_flush(client);
    if (client->link != LINK_DOWN) inbound_read(client, NULL);
    if (link_deadline(client) != INT64_MAX) meet_deadlines(client);
    ask_for_what_is_due(client); /* the daemon prepares the next page while the game plays its frame */
    request_flush(client);
}
