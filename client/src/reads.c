/* Local reads of the mirror. */
#include "client/src/client.h"

static bool has_channel(const gf_client *client, gf_channel channel) {
    return client && (unsigned)channel < CHANNEL_COUNT;
}

static const struct channel_state *channel_of(const gf_client *client, gf_channel channel) {
    static const struct channel_state none = {.state.ptr = "", .previous.ptr = ""};
    return has_channel(client, channel) ? &client->mirror.state.channels[channel] : &none;
}

const char *gf_current(const gf_client *client, gf_channel channel) {
    return channel_of(client, channel)->state.ptr;
}

const char *gf_previous(const gf_client *client, gf_channel channel) {
    return channel_of(client, channel)->previous.ptr;
}

int64_t gf_since_us(const gf_client *client, gf_channel channel) {
    return channel_of(client, channel)->since_us;
}

int64_t gf_seq(const gf_client *client) {
    return client ? client->mirror.state.seq : 0;
}

int64_t gf_run(const gf_client *client) {
    return client ? client->mirror.state.run : 0;
}

const char *gf_short_tag(const gf_client *client, gf_channel channel, const char *tag) {
    if (!tag) return "";
    if (!has_channel(client, channel)) return tag;
    return mirror_short_tag(&client->mirror, (int)channel, slice_of(tag)).ptr;
}

bool gf_is_current(const gf_client *client, gf_channel channel, const char *tag) {
    if (!has_channel(client, channel)) return !tag || !*tag;
    return mirror_reads_as(&client->mirror, (int)channel, tag, true);
}

bool gf_is_under(const gf_client *client, gf_channel channel, const char *branch) {
    return has_channel(client, channel) && mirror_reads_as(&client->mirror, (int)channel, branch, false);
}
