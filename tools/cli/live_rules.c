#include "tools/cli/live_rules.h"

#include "proto/model/stack.h"

static struct config *read_revision(gf_client *client, int64_t revision, bool thorough,
                                    struct diagnostics *diagnostics) {
    if (!revision) return must_have(config_empty());
    gf_value *answer;
    must_succeed(client, gf_config_get(client, revision, &answer));
    struct config_files files = {0};
    EACH_ITEM (file, gf_value_get(answer, "files"))
        config_files_keep(&files, TEXT_OF(file, "name"), TEXT_OF(file, "text"), diagnostics);
    gf_value_free(answer);
    return must_have(config_load(&files, thorough, diagnostics));
}

struct config *live_rules_check(gf_client *client, int64_t revision, struct diagnostics *diagnostics) {
    return read_revision(client, revision, true, diagnostics);
}

struct config *live_rules_load(gf_client *client, int64_t revision) {
    struct diagnostics diagnostics = {0};
    struct config *config = read_revision(client, revision, false, &diagnostics);
    if (diagnostics.errors)
        fail(STATUS_USAGE,
             "This version cannot read the rules in force, revision %" PRId64
             ". If the daemon is newer, use the gameflow that came with it.",
             revision);
    diagnostics_free(&diagnostics);
    return config;
}

static void take_snapshot(struct live_rules *live, gf_value *snapshot) {
    gf_value_free(live->snapshot);
    live->snapshot = snapshot;
    live->state = answer_state(snapshot);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct buffer *stack = &live->stacks[channel];
        buffer_clear(stack);
        EACH_ITEM (entry, gf_value_get(answer_entry(snapshot, channel), "stack")) {
            slice state = rules_redirect(&live->config->rules, answer_text(entry));
            if (state.len > LIMIT_NAME || stack_depth(buffer_slice(stack)) == LIMIT_STACK)
                fail(STATUS_DAEMON_ERROR, "The stack of %s is larger than this version can follow.",
                     channel_words[channel]);
            stack_add(stack, &(struct stack_entry){.state = state});
        }
        if (stack->failed) must_have(NULL);
        live->state.channels[channel].stack = buffer_slice(stack);
    }
}

bool live_rules_refresh(struct live_rules *live) {
    gf_value *snapshot;
    must_succeed(live->client, gf_status(live->client, &snapshot));
    int64_t revision = INT_OF(snapshot, "config_revision");
    bool is_new = !live->config || revision != live->revision;
    if (is_new) {
        config_free(live->config);
        live->config = live_rules_load(live->client, revision);
        live->revision = revision;
    }
    take_snapshot(live, snapshot);
    return is_new;
}

void live_rules_rewind(struct live_rules *live, int64_t seq) {
    gf_value *snapshot;
    must_succeed(live->client, gf_status_at(live->client, seq, &snapshot));
    take_snapshot(live, snapshot);
}

void live_rules_take(struct live_rules *live, const gf_value *snapshot) {
    gf_builder *builder = new_builder();
    gf_value *copy = NULL;
    gf_build_value(builder, snapshot);
    gf_builder_value(builder, &copy);
    gf_builder_free(builder);
    take_snapshot(live, must_have(copy));
}

void live_rules_free(struct live_rules *live) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) buffer_free(&live->stacks[channel]);
    gf_value_free(live->snapshot);
    config_free(live->config);
}
