#include "tests/support/listener.h"

void hear_word(struct listener *listener, const char *word) {
    size_t used = strlen(listener->heard);
    snprintf(listener->heard + used, sizeof listener->heard - used, "%s%s", used ? " " : "", word);
}

void hear(const gf_event *event, void *user) {
    struct listener *listener = user;
    assert_true(event->seq > listener->last_seq);
    listener->last_seq = event->seq;
    listener->events++;
    hear_word(listener, *event->to ? gf_short_tag(listener->client, event->channel, event->to) : "-");
}

void hear_outcome(const gf_outcome *outcome, void *listener) {
    hear_word(listener, text("(%s)", gf_result_name(outcome->result)));
}

static void hear_gap(void *listener) {
    ((struct listener *)listener)->last_seq = 0;
    hear_word(listener, "<gap>");
}

static void hear_connection(bool connected, void *listener) {
    hear_word(listener, connected ? "<up>" : "<down>");
}

static void close_listener(void *listener) {
    gf_close(((struct listener *)listener)->client);
}

const gf_embed_options listener_hosted = {0};

gf_result listener_open_client(const gf_options *options, const gf_embed_options *embed, gf_client **client) {
    if (embed == &listener_hosted)
        return gf_open_hosted(options, &(gf_host_options){.db = "db", .listen = "socket"}, client);
    return embed ? gf_open_embedded(options, embed, client) : gf_open(options, client);
}

struct listener *listener_open(gf_options options, const gf_embed_options *embed) {
    struct listener *listener = scratch_memory(sizeof *listener);
    gf_error error;
    options.error = &error;
    options.on_connection = hear_connection;
    options.user = listener;
    if (!options.timeout_ms) options.timeout_ms = 30000;
    if (listener_open_client(&options, embed, &listener->client)) STOP("%s", error.message);
    defer(close_listener, listener);
    return listener;
}

struct listener *listener_beside(const struct listener *first) {
    struct listener *listener = scratch_memory(sizeof *listener);
    listener->client = first->client;
    return listener;
}

gf_subscription *listen_with(struct listener *listener, gf_subscribe_options options) {
    gf_subscription *subscription;
    if (!options.on_change) options.on_change = hear;
    options.on_gap = hear_gap;
    options.user = listener;
    assert_int_equal(gf_subscribe(listener->client, &options, &subscription), GF_OK);
    return subscription;
}

void check_heard(struct listener *listener, const char *expected, const char *file, int line) {
    gf_poll(listener->client);
    for (int64_t deadline = deadline_from_now();
         strlen(listener->heard) < strlen(expected) && clock_steady_us() < deadline;
         gf_poll(listener->client))
        gf_wait(listener->client, 50);
    _assert_string_equal(listener->heard, expected, file, line);
    listener->heard[0] = '\0';
}
