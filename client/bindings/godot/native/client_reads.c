#include "client/bindings/godot/native/client_reads.h"

#include "client/bindings/godot/native/client.h"

/* What a read of one channel is about. */
struct place {
    const gf_client *flow;
    gf_channel channel;
};

/* The first argument is the channel. False if there is nothing to read. */
static bool find(void *self, struct call *call, struct place *place) {
    place->flow = ((struct client *)self)->flow;
    return call_channel(call, 0, &place->channel) && place->flow;
}

static variant of_tag(struct place at, const char *tag) {
    return variant_of_text(gf_short_tag(at.flow, at.channel, tag));
}

static variant current(void *self, struct call *call) {
    struct place at;
    if (!find(self, call, &at)) return (variant){0};
    return of_tag(at, gf_current(at.flow, at.channel));
}

static variant previous(void *self, struct call *call) {
    struct place at;
    if (!find(self, call, &at)) return (variant){0};
    return of_tag(at, gf_previous(at.flow, at.channel));
}

static variant shorten(void *self, struct call *call) {
    struct place at;
    const char *tag = call_text(call, 1);
    if (!find(self, call, &at) || !tag) return (variant){0};
    return of_tag(at, tag);
}

static variant is_current(void *self, struct call *call) {
    struct place at;
    return variant_of_bool(find(self, call, &at) && gf_is_current(at.flow, at.channel, call_text(call, 1)));
}

static variant is_under(void *self, struct call *call) {
    struct place at;
    return variant_of_bool(find(self, call, &at) && gf_is_under(at.flow, at.channel, call_text(call, 1)));
}

static variant is_held(void *self, struct call *call) {
    struct place at;
    return variant_of_bool(find(self, call, &at) && gf_is_held(at.flow, at.channel));
}

static variant elapsed_us(void *self, struct call *call) {
    struct place at;
    if (!find(self, call, &at)) return (variant){0};
    return variant_of_int(gf_elapsed_us(at.flow, at.channel));
}

static variant stack(void *self, struct call *call) {
    struct place at;
    if (!find(self, call, &at)) return (variant){0};
    variant states = variant_empty(TYPE(PACKED_STRING_ARRAY));
    for (size_t i = 0; i < gf_stack_depth(at.flow, at.channel); i++)
        variant_append(&states, of_tag(at, gf_stack_at(at.flow, at.channel, i)));
    return states;
}

static variant of_datum(const gf_datum *datum) {
    if (datum->type == GF_STRING) return variant_of_text(datum->string);
    if (datum->type == GF_INT) return variant_of_int(datum->integer);
    if (datum->type == GF_FLOAT) return variant_of_float(datum->real);
    return variant_of_bool(datum->boolean);
}

static variant data(void *self, struct call *call) {
    struct place at;
    if (!find(self, call, &at)) return (variant){0};
    variant entries = variant_empty(TYPE(DICTIONARY));
    gf_datum datum;
    for (size_t i = 0; gf_data_at(at.flow, at.channel, i, &datum); i++)
        variant_put(&entries, datum.key, of_datum(&datum));
    return entries;
}

static variant is_online(void *self, struct call *call) {
    (void)call;
    const gf_client *flow = ((struct client *)self)->flow;
    return variant_of_bool(flow && gf_is_connected(flow));
}

const struct method client_reads[] = {
    {"current", 1, TYPE(STRING), current},
    {"previous", 1, TYPE(STRING), previous},
    {"shorten", 2, TYPE(STRING), shorten},
    {"is_current", 2, TYPE(BOOL), is_current},
    {"is_under", 2, TYPE(BOOL), is_under},
    {"is_held", 1, TYPE(BOOL), is_held},
    {"elapsed_us", 1, TYPE(INT), elapsed_us},
    {"stack", 1, TYPE(PACKED_STRING_ARRAY), stack},
    {"data", 1, TYPE(DICTIONARY), data},
    {"is_online", 0, TYPE(BOOL), is_online},
    {0},
};
