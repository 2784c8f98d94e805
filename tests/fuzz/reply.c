/* Bytes from a daemon, into a client that is subscribed, has a machine and a write under way, and makes
 * calls. */
#include "client/src/open.h"
#include "tests/support/fuzzing.h"
#include <stdlib.h>

struct script {
    struct transport base;
    slice rest;
    int connections;
};

static int connect_twice(struct transport *transport, struct fault *fault) {
    return ((struct script *)transport)->connections++ < 2 ? 0 : FAULT(fault, "gone");
}

static ptrdiff_t swallow(struct transport *transport, slice bytes, struct fault *fault) {
    (void)transport, (void)fault;
    return (ptrdiff_t)bytes.len;
}

static ptrdiff_t recite(struct transport *transport, char *into, size_t size, struct fault *fault) {
    slice *rest = &((struct script *)transport)->rest;
    size_t count = rest->len < 61 ? rest->len : 61;
    if (!count || size < count) return FAULT(fault, "the end");
    memcpy(into, rest->ptr, count);
    *rest = slice_from(*rest, count);
    return (ptrdiff_t)count;
}

static enum wait_result never_wait(struct transport *transport, bool to_send, int timeout_ms) {
    (void)transport, (void)to_send, (void)timeout_ms;
    return WAIT_READY;
}

static void do_nothing(struct transport *transport) {
    (void)transport;
}

static void read_event(const gf_event *event, void *total) {
    *(size_t *)total += strlen(event->instance) + strlen(event->from) + strlen(event->to) +
                        strlen(event->source) + strlen(gf_channel_name(event->channel));
}

static void read_outcome(const gf_outcome *outcome, void *total) {
    *(size_t *)total += strlen(outcome->message) + strlen(outcome->rule);
}

static void read_component(const char *class_name, const char *name, void *total) {
    *(size_t *)total += strlen(class_name) + strlen(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gf_state states[] = {{.name = "Game"}, {.name = "Game.Paused"}};
    struct script script = {
        {connect_twice, swallow, recite, never_wait, do_nothing, do_nothing, .address_count = 1},
        {(const char *)data, size},
        0};
    gf_client *client;
    gf_machine *machine;
    gf_value *plan;
    struct fault fault;
    size_t total = 0;
    if (client_open_on(&script.base, &(gf_options){.async_limit = 2}, &client, &fault)) return 0;
    gf_subscribe(client, &(gf_subscribe_options){.on_change = read_event, .user = &total}, NULL);
    gf_machine_new(&(gf_machine_options){states, 2, .client = client}, &machine);
    gf_set_async(client, GF_GLOBAL, "Game", NULL, read_outcome, &total);
    gf_set(client, GF_UI, "HUD", NULL, NULL);
    gf_construct(client, "Pawn",
                 &(gf_construct_options){.inject = read_component, .on_event = read_event, .actor = &total},
                 &plan, NULL);
    free(gf_value_json(plan));
    if (!gf_plan_is_stale(client, plan)) gf_construct_from(client, plan, NULL, NULL);
    gf_value_free(plan);
    while (gf_poll(client) == GF_OK)
        total += strlen(gf_current(client, GF_GLOBAL)) + gf_is_under(client, GF_UI, "HUD");
    gf_close(client);
    gf_machine_free(machine);
    return 0;
}
