/* Questions about a channel's rules. */
#include "proto/wire/keys.h"
#include "server/config/graph.h"
#include "server/flow/explain.h"
#include "server/service/core/config_pack.h"
#include "server/service/methods/graph_parts.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/tag_warnings.h"

#define MOST_CHECKED 1024
#define RULE_COST 4
#define BYTES_IN_A_STEP 64

static void pack_set(struct buffer *out, const struct tag_set *set) {
    pack_array(out, set->tags.count);
    for (size_t i = 0; i < set->tags.count; i++)
        pack_slice(out, ((const struct known_tag *)set->tags.items[i])->name);
}

/* Those that exclude, or the others; no key if there are none. */
static void pack_conditions(struct map map, const char *key, const struct list *conditions, bool excludes) {
    struct items items = {0};
    for (size_t i = 0; i < conditions->count; i++) {
        const struct condition *condition = conditions->items[i];
        if (condition->excludes != excludes) continue;
        if (!items.out) items = items_open(map_key(map, key));
        struct map entry = map_open(items_next(&items));
        map_text(entry, KEY_CHANNEL, channel_words[condition->channel]);
        pack_set(map_key(entry, KEY_TAGS), &condition->tags);
    }
}

static void pack_effects(struct map map, const struct rule *rule) {
    if (rule->always_allow.tags.count) pack_set(map_key(map, KEY_ALWAYS_ALLOW), &rule->always_allow);
    if (rule->closed) map_bool(map, KEY_CLOSED, rule->closed == SETTING_TRUE);
    if (rule->default_state) map_slice(map, KEY_DEFAULT, rule->default_state->name);
    pack_conditions(map, KEY_REQUIRES, &rule->conditions, false);
    pack_conditions(map, KEY_EXCLUDES, &rule->conditions, true);
    if (rule->sets.count) pack_array(map_key(map, KEY_SETS), rule->sets.count);
    for (size_t i = 0; i < rule->sets.count; i++) {
        const struct follow_up *follow_up = rule->sets.items[i];
        pack_array(map.out, 2);
        pack_text(map.out, channel_words[follow_up->channel]);
        pack_slice(map.out, follow_up->to->name);
    }
    if (rule->stack) map_text(map, KEY_STACK, rule->stack == STACK_PUSH ? "push" : "clear");
    if (!rule->timeout) return;
    struct map timeout = map_open(map_key(map, KEY_TIMEOUT));
    map_int(timeout, KEY_AFTER_US, rule->timeout->after_us);
    map_slice(timeout, KEY_GO, rule->timeout->go->name);
}

static size_t cost_of_conditions(const struct list *conditions) {
    size_t cost = 0;
    for (size_t i = 0; i < conditions->count; i++)
        cost += ((const struct condition *)conditions->items[i])->tags.tags.count;
    return cost;
}

static void pack_rule(struct call *call, const struct rule *rule) {
    struct map map = map_open(call->out);
    rule_key_pack(rule, map_key(map, KEY_KEY));
    pack_set(map_key(map, KEY_ALLOW), &rule->allow);
    pack_set(map_key(map, KEY_DENY), &rule->deny);
    map_bool(map, KEY_REVERT, rule->revert != SETTING_FALSE && rule->terminal != SETTING_TRUE);
    map_bool(map, KEY_TERMINAL, rule->terminal == SETTING_TRUE);
    if (rule->has_error_code) map_int(map, KEY_ERROR_CODE, rule->error_code);
    map_optional(map, KEY_DESCRIPTION, rule->description);
    struct items origins = items_open(map_key(map, KEY_RULE));
    for (size_t i = 0; i < rule->parts.count; i++)
        pack_text(items_next(&origins),
                  explain_place(&((const struct rule_part *)rule->parts.items[i])->origin).text);
    pack_effects(map, rule);
}

static enum rpc_error pack_rules(struct call *call, struct config_query *query) {
    (void)query;
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    const struct channel_rules *own = &rules->channels[channel];
    struct map result = map_open(call->out);
    map_slice(result, KEY_ROOT, name_slice(&rules->roots[channel]));
    map_optional(result, KEY_INITIAL, own->initial ? own->initial->name : NO_SLICE);
    map_bool(result, KEY_STRICT, own->strict);
    pack_array(map_key(result, KEY_RULES), own->rules.count);
    for (size_t i = 0; i < own->rules.count; i++) pack_rule(call, own->rules.items[i]);
    pack_conditions(result, KEY_HOLD_WHILE, &own->holds, false);
    return RPC_OK;
}

enum rpc_error method_rules(struct call *call) {
    const struct channel_rules *own = &call->config->rules.channels[object_channel(call->arguments)];
    const struct list *rules = &own->rules;
    size_t cost = cost_of_conditions(&own->holds);
    for (size_t i = 0; i < rules->count && !config_query_would_wait(call, cost); i++) {
        const struct rule *rule = rules->items[i];
        cost += RULE_COST * rule->parts.count + rule->allow.tags.count + rule->deny.tags.count +
                rule->description.len / BYTES_IN_A_STEP;
        cost += rule->always_allow.tags.count + cost_of_conditions(&rule->conditions);
    }
    return config_query_run(call, &(struct config_query){.work = pack_rules}, cost);
}

static enum rpc_error refuse_graph(struct call *call) {
    return REFUSE(call, RPC_LIMIT,
                  "The graph passes the limit of 1 MiB, or of the work that so much may take. Draw it "
                  "from the files with 'gameflow graph'.");
}

static enum rpc_error pack_graph(struct call *call, struct config_query *query) {
    (void)query;
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    if (slice_is(object_text(OPTION(call, format)), "parts"))
        return graph_parts_pack(rules, channel, map_open(call->out)) ? RPC_OK : refuse_graph(call);
    int format =
        OPTION(call, format) ? word_index(graph_format_words, object_text(OPTION(call, format))) : GRAPH_DOT;
    if (format < 0) return REFUSE(call, RPC_BAD_REQUEST, "format is \"dot\", \"mermaid\" or \"parts\".");
    struct buffer text = {0};
    graph_draw(rules, channel, (enum graph_format)format, LIMIT_PAGE_BYTES, &text);
    bool failed = text.failed;
    struct map result = map_open(call->out);
    map_slice(result, KEY_TEXT, buffer_slice(&text));
    buffer_free(&text);
    if (failed) return refuse_graph(call);
    struct items nodes = items_open(map_key(result, KEY_NODES));
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!graph_has_node(tag, channel)) continue;
        struct map node = map_open(items_next(&nodes));
        map_int(node, KEY_ID, tag->index);
        map_slice(node, KEY_STATE, tag->name);
    }
    return RPC_OK;
}

enum rpc_error method_graph(struct call *call) {
    size_t tags = call->config->rules.tags.count;
    return config_query_run(call, &(struct config_query){.work = pack_graph}, tags * tags);
}

static enum rpc_error find_lacking(struct call *call, struct config_query *query) {
    const msgpack_object *tags = &call->arguments[1];
    struct buffer *lines = &query->lines;
    struct items warnings = items_open(map_key(map_open(call->out), KEY_WARNINGS));
    for (size_t i = 0; i < object_count(tags); i++) {
        if (call_check(call, "Each tag", WIRE_TEXT, object_at(tags, i))) return RPC_BAD_REQUEST;
        size_t start = lines->len;
        if (!explain_lacking_state(&call->config->rules, object_channel(call->arguments),
                                   object_text(object_at(tags, i)), lines))
            continue;
        pack_slice(items_next(&warnings), slice_from(buffer_slice(lines), start));
        buffer_add_char(lines, '\0');
    }
    return lines->failed ? REFUSE_NO_MEMORY(call) : RPC_OK;
}

static enum rpc_error log_lacking(struct call *call, struct config_query *query) {
    for (size_t at = 0; at < query->lines.len; at += strlen(query->lines.data + at) + 1)
        tag_warnings_log(call->sessions->tag_warnings, session_label(call->session),
                         slice_of(query->lines.data + at));
    return RPC_OK;
}

enum rpc_error method_check_states(struct call *call) {
    const struct channel_rules *own = &call->config->rules.channels[object_channel(call->arguments)];
    size_t count = object_count(&call->arguments[1]);
    if (count > MOST_CHECKED)
        return REFUSE(call, RPC_LIMIT, "The limit is %d tags in one request. Send several.", MOST_CHECKED);
    return config_query_run(call, &(struct config_query){.work = find_lacking, .finish = log_lacking},
                            count * (own->strict ? own->states.count + 1 : 1));
}
