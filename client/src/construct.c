/* Worlds, and an actor's plan: asking for it and carrying it out. */
#include "client/src/client.h"
#include "client/src/held_plan.h"
#include "client/src/values/sized.h"
#include "client/src/values/value.h"
#include "proto/wire/keys.h"

gf_result gf_world_open(gf_client *client, const char *world, const char *level) {
    return client ? worlds_open(&client->worlds, world, level) : GF_ERR_ARGUMENT;
}

gf_result gf_world_override(gf_client *client, const char *world, const char *type, const char *asset) {
    return client ? worlds_override(&client->worlds, world, type, asset) : GF_ERR_ARGUMENT;
}

gf_result gf_world_close(gf_client *client, const char *world) {
    return client ? worlds_close(&client->worlds, world) : GF_ERR_ARGUMENT;
}

gf_result gf_worlds(gf_client *client, gf_value **worlds) {
    return client_ask_plain(client, METHOD_WORLDS, worlds);
}

gf_result gf_assets(gf_client *client, gf_value **assets) {
    return client_ask_plain(client, METHOD_ASSETS, assets);
}

static struct map begin(gf_client *client, const char *method, const char *type, const char *world,
                        const char *asset) {
    struct buffer *out = requests_begin(&client->requests, method, 2);
    pack_text(out, type);
    struct map options = map_open(out);
    if (world && *world) map_text(options, KEY_WORLD, world);
    if (asset && *asset) map_text(options, KEY_ASSET, asset);
    return options;
}

gf_result gf_resolve(gf_client *client, const char *type, const char *world, const char *asset,
                     gf_value **plan) {
    if (!client) return client_refuse(plan);
    begin(client, METHOD_RESOLVE, type, world, asset);
    return client_ask(client, REQUEST_READ, plan);
}

static void add_list(struct map options, const char *key, const char *const *list) {
    if (!list) return;
    struct items items = items_open(map_key(options, key));
    for (; *list; list++) pack_text(items_next(&items), *list);
}

static gf_result wire(gf_client *client, const msgpack_object *plan, const gf_construct_options *options,
                      gf_subscription **wiring) {
    if (!options->on_event) return GF_OK;
    const msgpack_object *fields = object_get(plan, KEY_FIELDS);
    unsigned whole = 0;
    if (object_bool(object_get(fields, "listen_level"))) whole = GF_BIT(GF_LEVEL_LOGIC);
    if (object_bool(object_get(fields, "listen_flow"))) whole = ALL_CHANNELS;
    bool loading = object_bool(object_get(fields, "listen_loading"));
    if (!whole && !loading) return GF_OK;
    gf_subscribe_options listen = {.on_change = options->on_event,
                                   .user = options->actor,
                                   .channels = loading ? GF_BIT(GF_GLOBAL) : whole,
                                   .under = loading ? "Loading" : NULL};
    gf_result result = gf_subscribe(client, &listen, wiring);
    if (!result) (*wiring)->whole_channels = whole;
    return result;
}

static gf_result read_options(gf_client *client, const gf_construct_options *given, size_t size,
                              gf_construct_options *options) {
    SIZED_READ(*options, given, size);
    if (!client) return GF_ERR_ARGUMENT;
    if ((unsigned)options->role <= GF_ROLE_REMOTE) return GF_OK;
    return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "'role' must be one of the four GF_ROLE_ values.");
}

static void begin_plan(gf_client *client, const char *type, const gf_construct_options *options) {
    struct map request = begin(client, METHOD_CONSTRUCT, type, options->world, options->asset);
    if (options->role) map_text(request, KEY_ROLE, role_words[options->role]);
    if (options->profile) map_text(request, KEY_PROFILE, options->profile);
    add_list(request, KEY_CAPABILITIES, options->capabilities);
    add_list(request, KEY_HAS, options->has);
    if (client->plan_stamps.are_offered) map_bool(request, KEY_WATCH, true);
}

static gf_result build(gf_client *client, const msgpack_object *plan, const gf_construct_options *options,
                       gf_subscription **wiring_out) {
    gf_subscription *wiring = NULL;
    gf_result error = wire(client, plan, options, &wiring);
    if (error) return error;
    const msgpack_object *components = object_get(plan, KEY_INJECT);
    for (size_t i = 0; options->inject && i < object_count(components); i++) {
        const msgpack_object *component = object_at(components, i);
        options->inject(gf_value_string(VALUE(object_get(component, KEY_CLASS))),
                        gf_value_string(VALUE(object_get(component, KEY_NAME))), options->actor);
    }
    if (wiring_out) *wiring_out = wiring;
    return GF_OK;
}

gf_result gf_construct_sized(gf_client *client, const char *type, const gf_construct_options *given,
                             size_t options_size, gf_value **plan_out, gf_subscription **wiring) {
    gf_construct_options options;
    if (wiring) *wiring = NULL;
    if (read_options(client, given, options_size, &options)) return client_refuse(plan_out);
    begin_plan(client, type, &options);
    gf_value *plan;
    gf_result result = client_ask(client, REQUEST_READ, &plan);
    if (!result) result = build(client, OBJECT(plan), &options, wiring);
    if (plan_out) *plan_out = result ? NULL : plan;
    if (result || !plan_out) gf_value_free(plan);
    return result;
}

gf_result gf_plan_fetch_sized(gf_client *client, const char *type, const gf_construct_options *given,
                              size_t options_size, gf_value **plan) {
    gf_construct_options options;
    if (read_options(client, given, options_size, &options)) return client_refuse(plan);
    begin_plan(client, type, &options);
    return client_ask(client, REQUEST_READ, plan);
}

gf_result gf_plan_fetch_async_sized(gf_client *client, const char *type, const gf_construct_options *given,
                                    size_t options_size, gf_reply_fn on_plan, void *user) {
    gf_construct_options options;
    gf_result error = read_options(client, given, options_size, &options);
    if (error) return error;
    begin_plan(client, type, &options);
    return async_send(&client->async, REQUEST_READ,
                      (struct async_callback){.on_reply = on_plan, .user = user});
}

gf_result gf_construct_from_sized(gf_client *client, const gf_value *plan, const gf_construct_options *given,
                                  size_t options_size, gf_subscription **wiring) {
    gf_construct_options options;
    if (wiring) *wiring = NULL;
    gf_result error = read_options(client, given, options_size, &options);
    if (!error) error = held_plan_check(OBJECT(plan), &options, &client->requests.error);
    return error ? error : build(client, OBJECT(plan), &options, wiring);
}

bool gf_plan_is_stale(const gf_client *client, const gf_value *plan) {
    if (!client) return true;
    return !plan_stamps_match(&client->plan_stamps, object_get(OBJECT(plan), KEY_BASIS));
}
