/* Questions about a channel's rules. */
#include "proto/wire/keys.h"
#include "server/config/graph.h"
#include "server/flow/explain.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/tag_warnings.h"

#define MOST_CHECKED 1024
#define RULE_COST 4
#define BYTES_IN_A_STEP 64

static void add_tags(struct items *items, const struct tag_set *set) {
    for (size_t i = 0; i < set->tags.count; i++)
        pack_slice(items_next(items), ((const struct known_tag *)set->tags.items[i])->name);
}

static void pack_set(struct buffer *out, const struct tag_set *set) {
    struct items items = items_open(out);
    if (set) add_tags(&items, set);
}

static void pack_denied(struct buffer *out, const struct policy *policy) {
    struct items items = items_open(out);
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *tags = &policy->rules[i]->deny.tags;
        for (size_t j = 0; j < tags->count; j++) {
            const struct known_tag *tag = tags->items[j];
            size_t nearer = 0;
            while (nearer < i && !tag_set_covers(&policy->rules[nearer]->deny, tag)) nearer++;
            if (nearer == i) pack_slice(items_next(&items), tag->name);
        }
    }
}

static enum rpc_error pack_allowed(struct call *call, struct config_query *query) {
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    slice from = name_slice(&query->subject);
    struct policy policy;
    policy_of(rules, from, &policy);
    bool terminal = policy_is_terminal(&policy);
    struct map result = map_open(call->out);
    map_optional(result, KEY_FROM, from);
    map_bool(result, KEY_OPEN, !policy.allow && !terminal);
    map_bool(result, KEY_TERMINAL, terminal);
    pack_set(map_key(result, KEY_ALLOW), policy.allow && !terminal ? &policy.allow->allow : NULL);
    pack_denied(map_key(result, KEY_DENY), &policy);
    map_bool(result, KEY_REVERT, policy_may_revert(&policy));
    struct items passing = items_open(map_key(result, KEY_STATES));
    const struct list *states = &rules->channels[channel].states;
    for (size_t i = 0; i < states->count; i++) {
        const struct known_tag *state = states->items[i];
        if (!slice_equal_fold(state->name, from) && !policy_check(&policy, state))
            pack_slice(items_next(&passing), state->name);
    }
    return RPC_OK;
}

static enum rpc_error read_from(struct call *call, int channel, struct name *from) {
    const struct rules *rules = &call->config->rules;
    slice given = object_text(OPTION(call, from));
    if (!OPTION(call, from)) {
        name_set(from, rules_spell(rules, call->instance->timeline->head.channels[channel].state));
    } else if (given.len) {
        const char *problem = judge_resolve(rules, channel, given, from);
        if (problem) return REFUSE(call, RPC_BAD_REQUEST, "'from' must be a tag, but it %s.", problem);
        if (!tag_is_below(name_slice(from), name_slice(&rules->roots[channel])))
            return REFUSE(call, RPC_BAD_REQUEST, "%s is not a state of %s.", from->text,
                          channel_words[channel]);
    }
    return RPC_OK;
}

enum rpc_error method_allowed(struct call *call) {
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    struct config_query query = {.work = pack_allowed};
    enum rpc_error error = read_from(call, channel, &query.subject);
    if (error) return error;
    struct policy policy;
    policy_of(rules, name_slice(&query.subject), &policy);
    size_t tags = rules->channels[channel].states.count + (policy.allow ? policy.allow->allow.tags.count : 0);
    for (size_t i = 0; i < policy.count; i++) tags += policy.rules[i]->deny.tags.count;
    size_t cost = tags * (policy.count + 1);
    return config_query_run(call, &query, cost);
}

static void pack_rule(struct call *call, const struct rule *rule) {
    char key[RULE_KEY_SIZE];
    struct map map = map_open(call->out);
    map_slice(map, KEY_KEY, rule->tag->channel < 0 ? slice_of("*") : rule_key(rule, key));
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
    return RPC_OK;
}

enum rpc_error method_rules(struct call *call) {
    const struct list *rules = &call->config->rules.channels[object_channel(call->arguments)].rules;
    size_t cost = 0;
    for (size_t i = 0; i < rules->count && !config_query_would_wait(call, cost); i++) {
        const struct rule *rule = rules->items[i];
        cost += RULE_COST * rule->parts.count + rule->allow.tags.count + rule->deny.tags.count +
                rule->description.len / BYTES_IN_A_STEP;
    }
    return config_query_run(call, &(struct config_query){.work = pack_rules}, cost);
}

static enum rpc_error pack_graph(struct call *call, struct config_query *query) {
    (void)query;
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    int format =
        OPTION(call, format) ? word_index(graph_format_words, object_text(OPTION(call, format))) : GRAPH_DOT;
    if (format < 0) return REFUSE(call, RPC_BAD_REQUEST, "format is \"dot\" or \"mermaid\".");
    struct buffer text = {0};
    graph_draw(rules, channel, (enum graph_format)format, LIMIT_PAGE_BYTES, &text);
    bool failed = text.failed;
    struct map result = map_open(call->out);
    map_slice(result, KEY_TEXT, buffer_slice(&text));
    buffer_free(&text);
    if (failed)
        return REFUSE(call, RPC_LIMIT,
                      "The graph passes the limit of 1 MiB, or of the work that so much may take. Draw it "
                      "from the files with 'gameflow graph'.");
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
