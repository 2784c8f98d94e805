#include "client/bindings/godot/native/construction.h"

#include "client/bindings/godot/native/client.h"
#include "client/bindings/godot/native/client_requests.h"
#include "client/bindings/godot/native/values.h"

struct plan {
    gf_value *value;
};

struct wiring {
    variant client, listener;
    gf_subscription *subscription;
};

static gf_client *flow_of(const variant *object) {
    const struct client *client = class_self(&client_class, object);
    return client ? client->flow : NULL;
}

/* fetch(client, type, options). The reply's result is the plan. On failure the earlier one stays. */
static variant fetch(void *self, struct call *call) {
    struct plan *plan = self;
    gf_client *flow = flow_of(call->arguments[0]);
    const variant *given = call->arguments[2];
    gf_construct_options options = {.world = call_option_text(call, given, "world"),
                                    .asset = call_option_text(call, given, "asset"),
                                    .profile = call_option_text(call, given, "profile"),
                                    .capabilities = call_option_texts(call, given, "capabilities"),
                                    .has = call_option_texts(call, given, "has"),
                                    .role = (gf_role)call_option_int(given, "role")};
    gf_value *fresh;
    gf_result error = flow ? gf_plan_fetch(flow, call_text(call, 1), &options, &fresh) : GF_ERR_DISCONNECTED;
    if (error) return client_reply(flow, error);
    gf_value_free(plan->value);
    plan->value = fresh;
    return values_of_reply(GF_OK, fresh, "");
}

static variant is_stale(void *self, struct call *call) {
    const gf_client *flow = flow_of(call->arguments[0]);
    return variant_of_bool(!flow || gf_plan_is_stale(flow, ((struct plan *)self)->value));
}

static void end_plan(void *self) {
    gf_value_free(((struct plan *)self)->value);
}

static void on_event(const gf_event *event, void *self) {
    struct wiring *wiring = self;
    variant_notify(&wiring->listener, NOTICE_EVENT, values_of_event(flow_of(&wiring->client), event));
}

/* start(client, plan, listener). False if the actor listens to nothing. */
static variant start(void *self, struct call *call) {
    struct wiring *wiring = self;
    gf_client *flow = flow_of(call->arguments[0]);
    const struct plan *plan = class_self(&construction_plan_class, call->arguments[1]);
    if (!flow || !plan || variant_type(&wiring->client) != TYPE(NIL)) return variant_of_bool(false);
    wiring->client = variant_copy(call->arguments[0]);
    wiring->listener = variant_copy(call->arguments[2]);
    gf_construct_options options = {.on_event = on_event, .actor = wiring};
    gf_construct_from(flow, plan->value, &options, &wiring->subscription);
    return variant_of_bool(wiring->subscription != NULL);
}

static void end_wiring(void *self) {
    struct wiring *wiring = self;
    if (flow_of(&wiring->client)) gf_unsubscribe(wiring->subscription);
    variant_free(&wiring->listener);
    variant_free(&wiring->client);
}

static const struct method plan_methods[] = {
    {"fetch", 3, TYPE(DICTIONARY), fetch},
    {"is_stale", 1, TYPE(BOOL), is_stale},
    {0},
};
static const struct method wiring_methods[] = {{"start", 3, TYPE(BOOL), start}, {0}};
static const struct method *const plan_tables[] = {plan_methods, NULL};
static const struct method *const wiring_tables[] = {wiring_methods, NULL};

const struct class construction_plan_class = {"GameFlowNativePlan", sizeof(struct plan), end_plan,
                                              plan_tables};
const struct class construction_wiring_class = {"GameFlowNativeWiring", sizeof(struct wiring), end_wiring,
                                                wiring_tables};
