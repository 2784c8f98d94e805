/* Setting and clearing the will. */
#include "client/src/client.h"

static gf_result set_will(gf_client *client, const struct change *batch) {
    if (!client) return GF_ERR_ARGUMENT;
    if (batch->count && !batch->steps)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "The will's steps are NULL, but their count is not 0.");
    return own_will_set(&client->will, batch);
}

gf_result gf_set_will(gf_client *client, const gf_step *steps, size_t count) {
    return set_will(client, &(struct change){VERB_BATCH, .steps = steps, .count = count});
}

gf_result gf_set_will_changes_sized(gf_client *client, const gf_change *changes, size_t change_size,
                                    size_t count) {
    struct change batch = {VERB_BATCH_CHANGES, .steps = changes, .step_size = change_size, .count = count};
    return set_will(client, &batch);
}

gf_result gf_clear_will(gf_client *client) {
    return gf_set_will(client, NULL, 0);
}
