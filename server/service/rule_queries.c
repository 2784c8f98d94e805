/* Questions about a channel's rules. */
#include "server/config/graph.h"
#include "server/flow/explain.h"
#include "server/service/advice.h"
#include "server/service/methods.h"

#define MOST_CHECKED 1024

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

enum rpc_error method_allowed(struct call *call) {
    const struct rules *rules = &call->service->config->rules;
    int channel = object_channel(call->arguments);
    struct name given;
    slice from = object_text(OPTION(call, from));
    if (from.len) {
        const char *problem = judge_resolve(rules, channel, from, &given);
        if (problem) return REFUSE(call, RPC_BAD_REQUEST, "'from' must be a tag, but it %s.", problem);
        from = name_slice(&given);
        if (!tag_is_below(from, name_slice(&rules->roots[channel])))
            return REFUSE(call, RPC_BAD_REQUEST, "%s is not a state of %s.", given.text,
                          channel_words[channel]);
    } else if (!OPTION(call, from) &&
               instance_tag(call->service, call->instance->timeline->head.channels[channel].state, &from)) {
        return call_storage_error(call);
    }
    struct policy policy;
    policy_of(rules, from, &policy);
    bool terminal = policy_is_terminal(&policy);
    struct map result = map_open(call->out);
    map_optional(result, "from", from);
    map_bool(result, "open", !policy.allow && !terminal);
    map_bool(result, "terminal", terminal);
    pack_set(map_key(result, "allow"), policy.allow && !terminal ? &policy.allow->allow : NULL);
    pack_denied(map_key(result, "deny"), &policy);
    map_bool(result, "revert", policy_may_revert(&policy));
    struct items passing = items_open(map_key(result, "states"));
    const struct list *states = &rules->channels[channel].states;
    for (size_t i = 0; i < states->count; i++) {
        const struct known_tag *state = states->items[i];
        if (!slice_equal_fold(state->name, from) && !policy_check(&policy, state))
            pack_slice(items_next(&passing), state->name);
    }
    call->effort += states->count / 8;
    return RPC_OK;
}

static void pack_rule(struct call *call, const struct rule *rule) {
    char key[RULE_KEY_SIZE];
    struct map map = map_open(call->out);
    map_slice(map, "key", rule->tag->channel < 0 ? slice_of("*") : rule_key(rule, key));
    pack_set(map_key(map, "allow"), &rule->allow);
    pack_set(map_key(map, "deny"), &rule->deny);
    map_bool(map, "revert", rule->revert != SETTING_FALSE && rule->terminal != SETTING_TRUE);
    map_bool(map, "terminal", rule->terminal == SETTING_TRUE);
    if (rule->has_error_code) map_int(map, "error_code", rule->error_code);
    map_optional(map, "description", rule->description);
    struct items origins = items_open(map_key(map, "rule"));
    for (size_t i = 0; i < rule->parts.count; i++)
        explain_pack_origin(&((const struct rule_part *)rule->parts.items[i])->origin, &origins);
}

enum rpc_error method_rules(struct call *call) {
    const struct rules *rules = &call->service->config->rules;
    int channel = object_channel(call->arguments);
    const struct channel_rules *own = &rules->channels[channel];
    struct map result = map_open(call->out);
    map_slice(result, "root", name_slice(&rules->roots[channel]));
    map_optional(result, "initial", own->initial ? own->initial->name : NO_SLICE);
    map_bool(result, "strict", own->strict);
    pack_array(map_key(result, "rules"), own->rules.count);
    for (size_t i = 0; i < own->rules.count; i++) pack_rule(call, own->rules.items[i]);
    call->effort += own->rules.count;
    return RPC_OK;
}

enum rpc_error method_graph(struct call *call) {
    const struct rules *rules = &call->service->config->rules;
    int channel = object_channel(call->arguments);
    int format =
        OPTION(call, format) ? word_index(graph_format_words, object_text(OPTION(call, format))) : GRAPH_DOT;
    if (format < 0) return REFUSE(call, RPC_BAD_REQUEST, "format is \"dot\" or \"mermaid\".");
    struct buffer text = {0};
    graph_draw(rules, channel, (enum graph_format)format, LIMIT_PAGE_BYTES, &text);
    bool failed = text.failed;
    struct map result = map_open(call->out);
    map_slice(result, "text", buffer_slice(&text));
    call->effort += rules->tags.count + text.len / 16;
    buffer_free(&text);
    if (failed)
        return REFUSE(call, RPC_LIMIT,
                      "The graph passes the limit of 1 MiB. Draw it from the files with 'gameflow graph'.");
    struct items nodes = items_open(map_key(result, "nodes"));
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!graph_has_node(tag, channel)) continue;
        struct map node = map_open(items_next(&nodes));
        map_int(node, "id", tag->index);
        map_slice(node, "state", tag->name);
    }
    return RPC_OK;
}

enum rpc_error method_check_states(struct call *call) {
    const msgpack_object *tags = &call->arguments[1];
    if (object_count(tags) > MOST_CHECKED)
        return REFUSE(call, RPC_LIMIT, "The limit is %d tags in one request. Send several.", MOST_CHECKED);
    struct buffer *text = &call->service->text;
    struct items warnings = items_open(map_key(map_open(call->out), "warnings"));
    for (size_t i = 0; i < object_count(tags); i++) {
        if (call_check(call, "Each tag", PARAM_BYTES, object_at(tags, i))) return RPC_BAD_REQUEST;
        buffer_clear(text);
        if (!explain_lacking_state(&call->service->config->rules, object_channel(call->arguments),
                                   object_text(object_at(tags, i)), text))
            continue;
        pack_slice(items_next(&warnings), buffer_slice(text));
        advice_log(call->session, buffer_slice(text));
    }
    return RPC_OK;
}
