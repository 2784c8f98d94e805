/* A text that claims to be a saved game. It is refused with nothing changed, or what it gave saves again. */
#include "proto/base/buffer.h"
#include "tests/support/fuzzing.h"
#include <gameflow_embed.h>
#include <stdlib.h>
#include <string.h>

#define INPUTS_A_CLIENT 2000

static gf_client *client_for_input(void) {
    static gf_client *client;
    static unsigned inputs;
    if (inputs++ % INPUTS_A_CLIENT) return client;
    gf_close(client);
    gf_config_file rules = {"flow.yaml", fuzz_request_config, strlen(fuzz_request_config)};
    gf_embed_options options = {.config_files = &rules, .config_file_count = 1};
    if (gf_open_embedded(&(gf_options){.timeout_ms = 60000}, &options, &client)) abort();
    return client;
}

static void add_text(struct buffer *out, const char *text) {
    buffer_add(out, text, strlen(text) + 1);
}

/* All that a save holds and a game can read, but for times, which run on. */
static struct buffer describe(const gf_client *client) {
    struct buffer out = {0};
    for (gf_channel channel = GF_GLOBAL; channel < GF_CHANNEL_COUNT; channel++) {
        add_text(&out, gf_current(client, channel));
        add_text(&out, gf_previous(client, channel));
        for (size_t i = 0; i < gf_stack_depth(client, channel); i++)
            add_text(&out, gf_stack_at(client, channel, i));
        gf_datum datum;
        for (size_t i = 0; gf_data_at(client, channel, i, &datum); i++) {
            add_text(&out, datum.key);
            buffer_add(&out, &datum.type, sizeof datum.type);
            if (datum.type == GF_STRING) add_text(&out, datum.string);
            if (datum.type == GF_INT) buffer_add(&out, &datum.integer, sizeof datum.integer);
            if (datum.type == GF_FLOAT) buffer_add(&out, &datum.real, sizeof datum.real);
            if (datum.type == GF_BOOL) buffer_add(&out, &datum.boolean, sizeof datum.boolean);
        }
    }
    return out;
}

static void check_round_trip(gf_client *client) {
    struct buffer before = describe(client);
    char *save;
    if (gf_save(client, &save) || gf_reset(client, NULL) || gf_restore(client, save, NULL, NULL)) abort();
    struct buffer after = describe(client);
    if (before.len != after.len || memcmp(before.data, after.data, before.len) != 0) abort();
    buffer_free(&after);
    gf_free(save);
    buffer_free(&before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gf_client *client = client_for_input();
    struct buffer text = {0};
    buffer_add(&text, data, size);
    int64_t seq = gf_seq(client);
    if (gf_restore(client, buffer_text(&text), NULL, NULL) == GF_OK)
        check_round_trip(client);
    else if (gf_seq(client) != seq)
        abort();
    buffer_free(&text);
    return 0;
}
