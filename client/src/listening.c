/* Making subscriptions and machines. */
#include "client/src/client.h"
#include "client/src/values/sized.h"

static gf_result check_gets_events(gf_client *client) {
    if (client->greeting.wants_events) return GF_OK;
    return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "A client with no_mirror or no_instance gets no events.");
}

gf_result gf_subscribe_sized(gf_client *client, const gf_subscribe_options *given, size_t options_size,
                             gf_subscription **subscription) {
    gf_subscribe_options options;
    SIZED_READ(options, given, options_size);
    if (subscription) *subscription = NULL;
    if (!client) return GF_ERR_ARGUMENT;
    gf_result error = check_gets_events(client);
    return error ? error : subscriptions_add(&client->subscriptions, options, subscription);
}

gf_result gf_machine_new_sized(const gf_machine_options *given, size_t options_size, size_t state_size,
                               gf_machine **machine) {
    gf_machine_options options;
    SIZED_READ(options, given, options_size);
    if (!machine) return GF_ERR_ARGUMENT;
    *machine = NULL;
    if (!options.client) return machine_new(&options, state_size, NULL, machine);
    gf_result error = check_gets_events(options.client);
    return error ? error : machine_new(&options, state_size, &options.client->followed, machine);
}
