#include "client/src/greeting.h"

#include "client/src/events/notifications.h"
#include "proto/os/clock.h"
#include "proto/os/self.h"
#include "proto/wire/keys.h"

static const char *or_variable(const char *given, const char *variable) {
    const char *text = given && *given ? given : self_variable(variable);
    return text ? text : "";
}

bool greeting_init(struct greeting *greeting, const gf_options *options) {
    const char *name = options->name ? options->name : "";
    const char *instance = options->no_instance ? "" : or_variable(options->instance, "GAMEFLOW_INSTANCE");
    const char *token = or_variable(options->token, "GAMEFLOW_TOKEN");
    buffer_printf(&greeting->texts, "%s%c%s%c%s%c", name, 0, instance, 0, token, 0);
    if (greeting->texts.failed) return false;
    greeting->name = greeting->texts.data;
    greeting->instance = greeting->name + strlen(name) + 1;
    greeting->token = greeting->instance + strlen(instance) + 1;
    greeting->must_exist = options->must_exist && !options->no_instance;
    greeting->wants_new_run = options->new_run;
    greeting->wants_events = !options->no_mirror && !options->no_instance;
    return true;
}

void greeting_free(struct greeting *greeting) {
    buffer_free(&greeting->texts);
}

/* Drops the connection if it cannot. */
static bool queue_step(struct greeting *greeting, struct request *request, completion_fn complete) {
    struct requests *requests = greeting->requests;
    gf_result error = requests_queue(requests, request, complete, greeting);
    if (error) connection_drop(requests->connection, error, "%s", requests->error.message);
    return !error;
}

/* Drops the connection if the daemon refused. */
static bool check_step(struct greeting *greeting, const struct reply *reply) {
    if (reply->is_answer && reply->error)
        connection_drop(greeting->requests->connection, reply->error, "%s", reply->message);
    return !reply->error;
}

static void on_subscribed(void *context, const struct reply *reply) {
    struct greeting *greeting = context;
    struct connection *connection = greeting->requests->connection;
    if (!check_step(greeting, reply)) return;
    notifications_resume(connection, greeting->mirror, greeting->backlog, reply->result,
                         greeting->subscribed_us);
    if (connection_is_down(connection)) return;
    greeting->is_done = true;
    worlds_restore(greeting->worlds);
}

/* Like any write, a reset is sent again only if it is known to have failed. */
static void on_reset(void *context, const struct reply *reply) {
    struct greeting *greeting = context;
    if (reply->is_answer && reply->error) greeting->wants_new_run = true;
    check_step(greeting, reply);
}

/* Only after the hello has succeeded, or these would land on the default instance. */
static void join_instance(struct greeting *greeting) {
    const struct mirror *mirror = greeting->mirror;
    if (greeting->wants_new_run) {
        requests_begin(greeting->requests, METHOD_RESET, 0);
        if (!queue_step(greeting, &greeting->reset, on_reset)) return;
        greeting->wants_new_run = false;
    }
    struct map options = requests_begin_options(greeting->requests, METHOD_SUBSCRIBE);
    if (mirror->filled) {
        map_int(options, KEY_AFTER, mirror->state.seq);
        map_int(options, KEY_AFTER_TIME_US, mirror->state.time_us);
    }
    greeting->subscribed_us = clock_steady_us();
    queue_step(greeting, &greeting->subscribe, on_subscribed);
}

static void on_hello(void *context, const struct reply *reply);

static void say_hello(struct greeting *greeting) {
    struct map options = requests_begin_options(greeting->requests, METHOD_HELLO);
    map_int(options, KEY_PROTOCOL, PROTOCOL_VERSION);
    map_optional(options, KEY_NAME, slice_of(greeting->name));
    map_optional(options, KEY_TOKEN, slice_of(greeting->token));
    if (greeting->visited.len) {
        map_slice(options, KEY_INSTANCE, name_slice(&greeting->visited));
        map_slice(options, KEY_HISTORY, name_slice(&greeting->visited_history));
    } else {
        map_optional(options, KEY_INSTANCE, slice_of(greeting->instance));
        if (greeting->must_exist) map_bool(options, KEY_CREATE, false);
    }
    queue_step(greeting, &greeting->hello, on_hello);
}

static void on_hello(void *context, const struct reply *reply) {
    struct greeting *greeting = context;
    /* Version 0.1.0 does not know the option, and makes whatever instance is named. */
    if (reply->is_answer && reply->error == GF_ERR_BAD_REQUEST && greeting->must_exist) {
        greeting->must_exist = false;
        say_hello(greeting);
        return;
    }
    if (!check_step(greeting, reply)) return;
    greeting->is_read_only = object_bool(object_get(reply->result, KEY_READ_ONLY));
    greeting->plan_stamps->are_offered = object_bool(object_get(reply->result, KEY_STAMPS));
    /* A new instance has just begun its first run. */
    if (object_bool(object_get(reply->result, KEY_NEW_INSTANCE))) greeting->wants_new_run = false;
    if (greeting->wants_events) {
        join_instance(greeting);
    } else {
        greeting->is_done = true;
        worlds_restore(greeting->worlds);
    }
}

/* Each step has its own, however seldom the game polls. */
static void renew_deadline(struct greeting *greeting) {
    greeting->deadline_us = clock_steady_us() + requests_timeout_us(greeting->requests, REQUEST_READ);
}

void greeting_start(struct greeting *greeting) {
    if (!connection_start(greeting->requests->connection)) return;
    greeting->is_done = false;
    renew_deadline(greeting);
    say_hello(greeting);
}

/* It counts as up only once its will and worlds are, so that the game's first request finds them. */
void greeting_note_reply(struct greeting *greeting) {
    renew_deadline(greeting);
    if (!greeting->is_done || !own_will_renew(greeting->will) || worlds_are_opening(greeting->worlds)) return;
    if (plan_stamps_renew(greeting->plan_stamps)) connection_establish(greeting->requests->connection);
}
