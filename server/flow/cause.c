#include "server/flow/cause.h"

#include "server/flow/policy.h"
#include <assert.h>

struct tracing {
    const struct rules *rules;
    const struct event *next, *end; /* those that have no cause yet */
    struct cause cause;             /* of the one before `next` */
};

static bool leads_to(const struct known_tag *target, const struct event *event) {
    return slice_equal_fold(rules_landing(target)->name, event->to);
}

/* Goes through the follow-ups in the order in which changes.c makes them. One that is not the next event
 * found its channel already there. */
static void trace(struct tracing *tracing, const struct event *event) {
    struct policy keys;
    policy_of_entered(tracing->rules, event->from, event->to, event->via == VIA_REENTER, &keys);
    for (size_t i = keys.count; i-- > 0;) {
        const struct list *sets = &keys.rules[i]->sets;
        for (size_t j = 0; j < sets->count && tracing->next < tracing->end; j++) {
            const struct follow_up *follow_up = sets->items[j];
            if (follow_up->channel != tracing->next->channel || !leads_to(follow_up->to, tracing->next))
                continue;
            tracing->cause = (struct cause){keys.rules[i], event->channel, follow_up->origin};
            trace(tracing, tracing->next++);
        }
    }
}

static struct cause find_timeout(const struct rules *rules, const struct event *event) {
    struct policy policy;
    policy_of(rules, event->from, &policy);
    const struct rule *rule = policy.timeout;
    if (!rule || !leads_to(rule->timeout->go, event)) return (struct cause){0};
    return (struct cause){rule, event->channel, rule->timeout->origin};
}

struct cause cause_find(const struct rules *rules, const struct event *events, size_t count) {
    assert(count > 0);
    if (events[count - 1].via == VIA_TIMEOUT) return find_timeout(rules, &events[count - 1]);
    struct tracing tracing = {.rules = rules, .next = events + 1, .end = events + count};
    trace(&tracing, events);
    return tracing.next == tracing.end ? tracing.cause : (struct cause){0};
}
