/* Local reads of the mirror. */
#include "client/src/client.h"
#include "client/src/values/game_data.h"
#include "proto/os/clock.h"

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

size_t gf_stack_depth(const gf_client *client, gf_channel channel) {
    return stack_depth(channel_of(client, channel)->stack);
}

const char *gf_stack_at(const gf_client *client, gf_channel channel, size_t index) {
    return stack_state_at(channel_of(client, channel)->stack, index).ptr;
}

size_t gf_data_count(const gf_client *client, gf_channel channel) {
    return data_count(channel_of(client, channel)->data);
}

/* `found` is NULL if there is none. */
static bool give_datum(const struct datum *found, gf_datum *datum) {
    if (datum) *datum = found ? datum_for_game(found) : (gf_datum){.key = "", .string = ""};
    return found != NULL;
}

bool gf_data_at(const gf_client *client, gf_channel channel, size_t index, gf_datum *datum) {
    slice rest = channel_of(client, channel)->data;
    struct datum entry;
    for (size_t i = 0; data_next(&rest, &entry); i++)
        if (i == index) return give_datum(&entry, datum);
    return give_datum(NULL, datum);
}

bool gf_data_find(const gf_client *client, gf_channel channel, const char *key, gf_datum *datum) {
    struct datum entry;
    bool is_there = key && data_find(channel_of(client, channel)->data, slice_of(key), &entry);
    return give_datum(is_there ? &entry : NULL, datum);
}

static gf_datum datum_of(const gf_client *client, gf_channel channel, const char *key) {
    gf_datum datum;
    gf_data_find(client, channel, key, &datum);
    return datum;
}

const char *gf_data_string(const gf_client *client, gf_channel channel, const char *key) {
    return datum_of(client, channel, key).string;
}

int64_t gf_data_int(const gf_client *client, gf_channel channel, const char *key) {
    return datum_of(client, channel, key).integer;
}

double gf_data_float(const gf_client *client, gf_channel channel, const char *key) {
    gf_datum datum = datum_of(client, channel, key);
    return datum.type == GF_INT ? (double)datum.integer : datum.real;
}

bool gf_data_bool(const gf_client *client, gf_channel channel, const char *key) {
    return datum_of(client, channel, key).boolean;
}

int64_t gf_elapsed_us(const gf_client *client, gf_channel channel) {
    if (!has_channel(client, channel)) return 0;
    const struct mirror *mirror = &client->mirror;
    if (client->connection.transport->time_stands)
        return state_elapsed(&mirror->state, (int)channel, mirror->state.time_us);
    return state_elapsed(&mirror->state, (int)channel, run_clock_read(&mirror->clock, clock_steady_us()));
}

bool gf_is_held(const gf_client *client, gf_channel channel) {
    return has_channel(client, channel) && (client->mirror.state.held & GF_BIT(channel));
}
