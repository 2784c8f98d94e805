#include "server/config/proof/proof.h"

#include "server/config/proof/futures.h"
#include <stdlib.h>

/* A node's flags have a bit for each channel, and then one for each `always` that it meets. */
static uint32_t flag_of_question(size_t question) {
    return 1U << (CHANNEL_COUNT + question);
}

static bool concerns(const struct goal *goal, const struct search *search) {
    return goal->channels & search->channels;
}

static bool has_ended(const struct search *search, uint32_t number) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (search_stop(search, number, channel)->is_terminal) return true;
    return false;
}

static void judge_never(struct proof *proof, struct search *search) {
    for (size_t i = 0; i < proof->never.count; i++) {
        const struct goal *goal = &proof->never.goals[i];
        uint32_t number = concerns(goal, search) ? search_nearest(search, goal) : NO_NUMBER;
        if (number != NO_NUMBER) findings_add_never(&proof->findings, search, number, goal, i);
    }
}

static void flag_goals(const struct proof *proof, struct search *search) {
    for (size_t i = 0; i < proof->always.count; i++) {
        const struct goal *goal = &proof->always.goals[i];
        for (uint32_t number = 0; concerns(goal, search) && number < search_count(search); number++)
            if (search_meets(search, number, goal)) search_node(search, number)->flags |= flag_of_question(i);
    }
}

static void judge_always(struct proof *proof, struct search *search) {
    for (size_t i = 0; i < proof->always.count; i++) {
        const struct goal *goal = &proof->always.goals[i];
        for (uint32_t number = 0; concerns(goal, search) && number < search_count(search); number++) {
            if (search_node(search, number)->flags & flag_of_question(i) || has_ended(search, number))
                continue;
            findings_add_always(&proof->findings, search, number, goal, i);
            break;
        }
    }
}

static void report_traps(struct proof *proof, struct search *search, uint32_t number, unsigned channels,
                         bool *is_reported) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        uint32_t stop = search_stop(search, number, channel)->number;
        if (!(channels >> channel & 1) || is_reported[stop]) continue;
        is_reported[stop] = true;
        findings_add_trap(&proof->findings, search, number, channel);
    }
}

/* One finding for each state that a channel can be stuck in. False if memory ran out. */
static bool judge_traps(struct proof *proof, struct search *search, unsigned changing) {
    bool *is_reported = calloc(search->positions.stops.count, sizeof *is_reported);
    if (!is_reported) return false;
    for (uint32_t number = 0; number < search_count(search); number++) {
        unsigned stuck = changing & ~search_node(search, number)->flags;
        if (!stuck || has_ended(search, number)) continue;
        /* Those that the last move changed come first, as they are the likely cause of the others. */
        unsigned moved = 0;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            if (stuck >> channel & 1 && !search_keeps(search, number, channel)) moved |= 1U << channel;
        report_traps(proof, search, number, moved, is_reported);
        report_traps(proof, search, number, stuck & ~moved, is_reported);
    }
    free(is_reported);
    return true;
}

static void judge_doubts(struct proof *proof, struct search *search) {
    const struct list *all = &search->successors.exits;
    for (size_t i = 0; i < all->count; i++) {
        const struct exits *exits = all->items[i];
        for (size_t j = 0; exits && j < exits->doubts.count; j++) {
            const struct doubt *doubt = exits->doubts.items[j];
            if (!doubt->is_cleared) findings_add_refused(&proof->findings, search, exits->from, doubt);
        }
    }
}

/* False if memory ran out. */
static bool judge_declared(struct proof *proof, const struct rules *rules, const struct search *search) {
    bool *was_under = calloc(rules->tags.count + 1, sizeof *was_under);
    if (!was_under) return false;
    for (size_t i = 0; i < search->successors.exits.count; i++) {
        const struct exits *exits = search->successors.exits.items[i];
        const struct known_tag *tag = exits ? rules_find(rules, exits->from->name) : NULL;
        for (; tag; tag = tag->parent) was_under[tag->index] = true;
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct list *states = &rules->channels[channel].states;
        for (size_t i = 0; search->channels >> channel & 1 && i < states->count; i++) {
            const struct known_tag *tag = states->items[i];
            if (!was_under[tag->index]) findings_add_unreached(&proof->findings, rules, tag);
        }
    }
    free(was_under);
    return true;
}

static bool judge(struct proof *proof, const struct rules *rules, struct search *search) {
    uint32_t all;
    flag_goals(proof, search);
    if (!futures_spread(search, &all)) return false;
    judge_never(proof, search);
    judge_always(proof, search);
    judge_doubts(proof, search);
    if (!judge_traps(proof, search, all & ALL_CHANNELS) || !judge_declared(proof, rules, search))
        return false;
    return !proof->findings.arena.failed && !search_has_failed(search);
}

static enum search_status prove_group(struct proof *proof, const struct links *links, unsigned channels) {
    const struct rules *rules = links->rules;
    struct state start = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct known_tag *initial = rules->channels[channel].initial;
        if (initial) start.channels[channel].state = initial->name;
    }
    struct search search;
    enum search_status status = search_run(&search, links, channels, &start, NULL, &proof->budget);
    proof->groups[proof->group_count++] = (struct proof_group){channels, search_count(&search)};
    if (!status && !judge(proof, rules, &search)) status = SEARCH_NO_MEMORY;
    search_free(&search);
    return status;
}

/* Returns the channels that they name. */
static unsigned join_asked(struct links *links, const struct questions *questions) {
    unsigned named = 0;
    for (size_t i = 0; i < questions->count; i++) {
        links_join(links, questions->goals[i].channels);
        named |= questions->goals[i].channels;
    }
    return named;
}

enum search_status proof_run(struct proof *proof, const struct rules *rules) {
    struct links links;
    enum search_status status = links_init(&links, rules) ? SEARCH_DONE : SEARCH_NO_MEMORY;
    unsigned left = join_asked(&links, &proof->never) | join_asked(&links, &proof->always);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct channel_rules *own = &rules->channels[channel];
        if (own->states.count || own->rules.count || own->initial) left |= 1U << channel;
    }
    for (int channel = 0; channel < CHANNEL_COUNT && !status; channel++) {
        if (!(left >> channel & 1)) continue;
        left &= ~links.group[channel];
        status = prove_group(proof, &links, links.group[channel]);
    }
    links_free(&links);
    return status;
}

void proof_free(struct proof *proof) {
    findings_free(&proof->findings);
}
