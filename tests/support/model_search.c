#include "tests/support/model_search.h"

#include "proto/base/table.h"

static unsigned named_by(const struct model_channel_rules *own) {
    unsigned named = 0;
    for (int other = 0; other < CHANNEL_COUNT; other++) {
        if (own->hold_while[other]) named |= 1U << other;
        for (const struct model_rule *rule = own->rules; rule < own->rules + own->count; rule++) {
            if (rule->required[other] || rule->excluded[other]) named |= 1U << other;
            for (int i = 0; i < rule->set_count; i++) named |= 1U << rule->sets[i].channel;
        }
    }
    return named;
}

unsigned model_group_of(const struct model_rules *rules, const struct model_goal *goals, size_t count,
                        int channel) {
    unsigned group = 1U << channel;
    for (int round = 0; round < CHANNEL_COUNT; round++) {
        for (int other = 0; other < CHANNEL_COUNT; other++) {
            unsigned linked = 1U << other | named_by(&rules->channels[other]);
            if (linked & group) group |= linked;
        }
        for (size_t i = 0; i < count; i++)
            if (goals[i].channels & group) group |= goals[i].channels;
    }
    return group;
}

static void write_key(const struct model_state *state, unsigned channels, struct buffer *key) {
    buffer_clear(key);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct model_channel *own = &state->channels[channel];
        if (!(channels >> channel & 1)) continue;
        for (int i = 0; i <= own->depth; i++) {
            buffer_add_text(key, model_short_tag(i < own->depth ? own->stack[i].state : own->now.state));
            buffer_add_char(key, i < own->depth ? '>' : ' ');
        }
    }
}

const char *model_key_of(const struct model_state *state, unsigned channels) {
    struct buffer key = {0};
    write_key(state, channels, &key);
    const char *kept = text("%s", buffer_text(&key));
    buffer_free(&key);
    return kept;
}

struct explorer {
    struct model_search *search;
    struct model *models; /* of each node */
    struct table by_key;
    struct buffer key;
    bool is_full;
};

static void reach(struct explorer *explorer, struct model_node *from, const struct model *model) {
    struct model_search *search = explorer->search;
    write_key(&model->state, search->channels, &explorer->key);
    struct model_node *node = table_find(&explorer->by_key, buffer_slice(&explorer->key));
    if (!node && search->count == MODEL_MOST_NODES) explorer->is_full = true;
    if (explorer->is_full) return;
    if (!node) {
        explorer->models[search->count] = *model;
        node = &search->nodes[search->count++];
        *node = (struct model_node){.key = text("%s", buffer_text(&explorer->key)),
                                    .distance = from ? from->distance + 1 : 0};
        for (int i = 0; i < CHANNEL_COUNT; i++) node->states[i] = model->state.channels[i].now.state;
        table_put(&explorer->by_key, slice_of(node->key), node);
    }
    if (from) from->edges[from->edge_count++] = (int)(node - search->nodes);
}

static void note_exit(struct model_search *search, const struct model_node *from, int channel, int target,
                      bool has_passed) {
    struct model_exit *exit = &search->exits[channel][from->states[channel]][target];
    if (!exit->first_tried) exit->first_tried = from;
    if (has_passed) exit->has_passed = true;
}

static model_tags targets_of(const struct model_channel_rules *own) {
    model_tags targets = own->declared;
    for (int i = 0; i < own->count && !own->strict; i++)
        targets |= own->rules[i].allow | own->rules[i].always_allow;
    return targets;
}

static int landing_of(const struct model_channel_rules *own, int tag) {
    for (const struct model_rule *rule = own->rules; rule < own->rules + own->count; rule++)
        if (rule->key == MODEL_EXACT && rule->tag == tag && rule->default_tag != NONE)
            return landing_of(own, rule->default_tag);
    return tag;
}

static void try_moves(struct explorer *explorer, struct model_node *from, int channel) {
    struct model_search *search = explorer->search;
    const struct model_channel_rules *own = &search->rules->channels[channel];
    struct model *start = &explorer->models[from - search->nodes], model;
    start->state.seq = 0; /* so that one short list of events serves all */
    struct model_policy policy = model_policy_of(start, channel, from->states[channel]);
    for (int tag = 0; tag < MODEL_RULED_TAGS; tag++) {
        if (!(targets_of(own) >> tag & 1)) continue;
        model = *start;
        bool has_passed = !model_change(&model, &(struct model_change){.channel = channel, .tag = tag});
        if (has_passed) reach(explorer, from, &model);
        int target = landing_of(own, tag);
        if (target == from->states[channel] || policy.terminal || model_covers(policy.deny, target)) continue;
        if (model_covers(policy.allow | policy.always_allow, target))
            note_exit(search, from, channel, target, has_passed);
    }
    model = *start;
    if (!model_change(&model, &(struct model_change){.op = MODEL_BACK, .channel = channel, .tag = NONE}))
        reach(explorer, from, &model);
    if (policy.go == NONE || policy.go == from->states[channel] || start->state.channels[channel].held)
        return;
    model = *start;
    model.state.channels[channel].now.elapsed_us = policy.after_us;
    model_fire_timeouts(&model);
    note_exit(search, from, channel, MODEL_TIMEOUT, model.state.seq > 0);
    if (model.state.seq > 0) reach(explorer, from, &model);
}

bool model_search(struct model_search *search, const struct model_rules *rules, unsigned channels) {
    static struct model_event events[2 * LIMIT_FOLLOW_UPS];
    static struct model models[MODEL_MOST_NODES];
    memset(search->exits, 0, sizeof search->exits);
    search->rules = rules;
    search->channels = channels;
    search->count = 0;
    struct explorer explorer = {.search = search, .models = models};
    struct model start = {.rules = rules, .state = model_empty_state(), .events = events};
    model_adopt_rules(&start);
    reach(&explorer, NULL, &start);
    for (int next = 0; next < search->count && !explorer.is_full; next++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            if (channels >> channel & 1) try_moves(&explorer, &search->nodes[next], channel);
    table_free(&explorer.by_key);
    buffer_free(&explorer.key);
    return !explorer.is_full;
}

bool model_meets(const struct model_node *node, const struct model_goal *goal) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(goal->channels >> channel & 1)) continue;
        int state = node->states[channel], tag = goal->tags[channel];
        if (tag == NONE ? state != NONE : !model_is_under(state, tag)) return false;
    }
    return true;
}

void model_mark_sources(const struct model_search *search, bool *marked) {
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = search->count; i-- > 0;) {
            for (int edge = 0; edge < search->nodes[i].edge_count && !marked[i]; edge++) {
                marked[i] = marked[search->nodes[i].edges[edge]];
                if (marked[i]) grew = true;
            }
        }
    }
}
