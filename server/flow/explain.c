#include "server/flow/explain.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#define MOST_NAMES 12
#define MOST_ORIGINS 4
#define MOST_VETO_CHECKS 4096

struct sentence {
    const struct rules *rules;
    const struct verdict *verdict;
    /* The change at fault: the verdict's own, or its follow-up. */
    int channel;
    slice from, to;
    struct policy policy; /* of `from`, or of the state whose condition is broken */
    struct buffer *out;
    size_t origins, steps;
};

static slice shown_of(const struct sentence *sentence, int channel, slice tag) {
    return tag.len ? rules_short(sentence->rules, channel, tag) : slice_of("no state");
}

static slice shown(const struct sentence *sentence, slice tag) {
    return shown_of(sentence, sentence->channel, tag);
}

static void add_quoted(struct buffer *out, slice text) {
    slice start = utf8_cut(text, 80);
    buffer_add_char(out, '\'');
    printable_add(out, start);
    buffer_add_text(out, start.len < text.len ? "...'" : "'");
}

/* Lists the tags that the policy does not veto, or all of them without one. Returns how many, up to one more
 * than it lists. */
static size_t add_names(struct sentence *sentence, const struct list *tags, const struct policy *policy,
                        size_t before) {
    size_t count = before;
    for (size_t i = 0; i < tags->count && count <= MOST_NAMES; i++) {
        const struct known_tag *tag = tags->items[i];
        if (policy) sentence->steps += policy->count;
        if (policy && sentence->steps > MOST_VETO_CHECKS) {
            buffer_add_text(sentence->out, count ? " and perhaps more" : "what 'gameflow allowed' lists");
            return count + 1;
        }
        if (policy && policy_vetoes(policy, tag)) continue;
        if (count < MOST_NAMES)
            buffer_printf(sentence->out, "%s%s", count ? ", " : "", shown(sentence, tag->name).ptr);
        else
            buffer_add_text(sentence->out, " and more");
        count++;
    }
    return count;
}

static void add_origin(const struct origin *origin, void *context) {
    struct sentence *sentence = context;
    if (sentence->origins >= MOST_ORIGINS) return;
    if (sentence->origins > 0) buffer_add_text(sentence->out, ", ");
    buffer_printf(sentence->out, "%s:%" PRIu32, origin->file, origin->line);
    sentence->origins++;
}

static void add_allowed(struct sentence *sentence) {
    const struct policy *policy = &sentence->policy;
    struct buffer *out = sentence->out;
    buffer_add_text(out, " Allowed: ");
    if (policy_is_terminal(policy)) {
        buffer_add_text(out, "nothing, as the state is terminal; a reset starts a new run");
    } else if (policy_is_closed(policy)) {
        size_t count = 0;
        if (policy->allow) count = add_names(sentence, &policy->allow->allow.tags, policy, 0);
        for (size_t i = 0; i < policy->count && sentence->steps <= MOST_VETO_CHECKS; i++)
            count = add_names(sentence, &policy->rules[i]->always_allow.tags, policy, count);
        if (!count) buffer_add_text(out, "nothing");
    } else {
        buffer_add_text(out, "any state");
    }
    buffer_add_char(out, '.');
}

static void add_alternatives(struct sentence *sentence) {
    const struct verdict *verdict = sentence->verdict;
    const struct policy *policy = &sentence->policy;
    bool needs_no_allow = verdict->follow_up || verdict->timeout || verdict->reenters;
    if (!needs_no_allow || verdict->reason != REASON_VETOED) add_allowed(sentence);
    if (verdict->reason != REASON_VETOED) return;
    buffer_add_text(sentence->out, " Denied: ");
    for (size_t i = 0, count = 0; i < policy->count; i++)
        count = add_names(sentence, &policy->rules[i]->deny.tags, NULL, count);
    buffer_add_char(sentence->out, '.');
}

/* What was asked for, as "UI cannot go from Main to Hud". */
static void add_attempt(struct sentence *sentence) {
    static const char *const verbs[] = {"go", "revert", "go back", "be restored"};
    const struct verdict *verdict = sentence->verdict;
    const char *channel = channel_words[verdict->channel];
    slice from = shown_of(sentence, verdict->channel, verdict->from);
    slice to = shown_of(sentence, verdict->channel, name_slice(&verdict->to));
    if (verdict->reenters)
        buffer_printf(sentence->out, "%s cannot enter %.*s again", channel, SLICE_ARG(to));
    else
        buffer_printf(sentence->out, "%s cannot %s from %.*s to %.*s", channel, verbs[verdict->op],
                      SLICE_ARG(from), SLICE_ARG(to));
    if (verdict->timeout)
        buffer_printf(sentence->out, " by the timeout at %s", explain_place(&verdict->timeout->origin).text);
    if (!verdict->follow_up) return;
    const char *other = channel_words[sentence->channel];
    to = shown(sentence, sentence->to);
    buffer_printf(sentence->out, ": %s then sets %s to %.*s", explain_place(&verdict->follow_up->origin).text,
                  other, SLICE_ARG(to));
    from = shown(sentence, sentence->from);
    if (verdict->reason != REASON_ENDLESS)
        buffer_printf(sentence->out, ", and %s cannot go there from %.*s", other, SLICE_ARG(from));
}

static void add_code(struct sentence *sentence) {
    const struct rule *rule = sentence->policy.error_code;
    if (rule) buffer_printf(sentence->out, ", code %" PRId64, rule->error_code);
    buffer_add_char(sentence->out, ')');
}

static void add_description(struct sentence *sentence) {
    const struct rule *rule = sentence->policy.description;
    if (!rule) return;
    buffer_add_char(sentence->out, ' ');
    printable_add(sentence->out, utf8_cut(slice_trim(rule->description), 200));
}

static void add_ruling(struct sentence *sentence) {
    add_attempt(sentence);
    buffer_add_text(sentence->out, " (");
    policy_each_origin(&sentence->policy, sentence->verdict->reason, add_origin, sentence);
    add_code(sentence);
    buffer_add_char(sentence->out, '.');
    add_alternatives(sentence);
    add_description(sentence);
}

static void add_condition(struct sentence *sentence) {
    const struct verdict *verdict = sentence->verdict;
    const struct condition *condition = verdict->condition;
    const char *holder = channel_words[verdict->holder], *other = channel_words[condition->channel];
    slice holder_state = shown_of(sentence, verdict->holder, verdict->holder_state);
    add_attempt(sentence);
    buffer_printf(sentence->out, ": while %s is in %.*s, %s must %sbe under %s", holder,
                  SLICE_ARG(holder_state), other, condition->excludes ? "not " : "",
                  condition->tags.tags.count > 1 ? "one of " : "");
    sentence->channel = condition->channel;
    add_names(sentence, &condition->tags.tags, NULL, 0);
    buffer_printf(sentence->out, " (%s", explain_place(&condition->origin).text);
    add_code(sentence);
    slice other_state = shown(sentence, verdict->other_state);
    buffer_printf(sentence->out, ", and it would be in %.*s. ", SLICE_ARG(other_state));
    if (verdict->op == OP_RESTORE)
        buffer_add_text(sentence->out, "Restore both channels, or force it.");
    else if (verdict->timeout)
        buffer_add_text(sentence->out, "It is tried again after each change.");
    else
        buffer_printf(sentence->out, "Change %s first, or both in one parallel batch.",
                      verdict->channel == verdict->holder ? other : holder);
    add_description(sentence);
}

static void add_empty_stack(struct sentence *sentence) {
    const char *channel = channel_words[sentence->channel];
    slice under = shown(sentence, sentence->to);
    if (sentence->to.len)
        buffer_printf(sentence->out, "%s has no state under %.*s on its stack to go back to.", channel,
                      SLICE_ARG(under));
    else
        buffer_printf(sentence->out, "%s has nothing to go back to: its stack is empty.", channel);
    buffer_add_text(sentence->out,
                    " A state is put there by a rule with 'stack: push', or a set with 'push'.");
}

static struct suggestion nearest_among(const struct rules *rules, int channel, slice tag, size_t count) {
    slice root = name_slice(&rules->roots[channel]);
    struct suggestion nearest = suggest_for(tag_short(tag, root));
    const struct list *states = &rules->channels[channel].states;
    for (size_t i = 0; i < count; i++) {
        slice name = tag_short(((const struct known_tag *)states->items[i])->name, root);
        suggest_consider(&nearest, name);
        slice leaf = tag_leaf(name);
        if (leaf.len < name.len) suggest_consider_as(&nearest, leaf, name);
    }
    return nearest;
}

struct suggestion explain_nearest_state(const struct rules *rules, int channel, slice tag) {
    return nearest_among(rules, channel, tag, rules->channels[channel].states.count);
}

static void add_undeclared(struct sentence *sentence) {
    int channel = sentence->verdict->channel;
    slice to = name_slice(&sentence->verdict->to), name = shown(sentence, to);
    size_t count = sentence->rules->channels[channel].states.count;
    if (count > SUGGEST_AMONG) count = SUGGEST_AMONG;
    sentence->steps += count;
    struct suggestion nearest = nearest_among(sentence->rules, channel, to, count);
    buffer_printf(sentence->out, "%s is strict, and '%.*s' is not one of its declared states.%s",
                  channel_words[channel], SLICE_ARG(name), suggest_hint(&nearest));
    if (nearest.best.len) return;
    buffer_add_text(sentence->out, " Declared: ");
    if (!add_names(sentence, &sentence->rules->channels[channel].states, NULL, 0))
        buffer_add_text(sentence->out, "none");
    buffer_add_char(sentence->out, '.');
}

static void add_message(struct sentence *sentence) {
    const struct verdict *verdict = sentence->verdict;
    struct buffer *out = sentence->out;
    const char *channel = "";
    slice from = NO_SLICE;
    if (verdict->channel >= 0) {
        channel = channel_words[verdict->channel];
        from = shown(sentence, verdict->from);
    }
    if (verdict->op == OP_RESTORE && verdict->reason != REASON_CONDITION)
        buffer_add_text(out, "The save cannot be restored. ");
    switch (verdict->reason) {
    case REASON_NONE: buffer_printf(out, "%s is already in %.*s.", channel, SLICE_ARG(from)); break;
    case REASON_EMPTY_BATCH: buffer_add_text(out, "The batch has no steps. Give it at least one."); break;
    case REASON_UNDECLARED: add_undeclared(sentence); break;
    case REASON_CONDITION: add_condition(sentence); break;
    case REASON_EMPTY_STACK: add_empty_stack(sentence); break;
    case REASON_STACK_FULL:
        add_attempt(sentence);
        buffer_printf(out,
                      ": its stack has the limit of %d states. Go back first, or give a state on the way "
                      "'stack: clear'.",
                      LIMIT_STACK);
        break;
    case REASON_ENDLESS:
        add_attempt(sentence);
        buffer_printf(out,
                      ", which passes the limit of %d follow-ups from one change. Break the circle of 'sets' "
                      "that leads there.",
                      LIMIT_FOLLOW_UPS);
        break;
    case REASON_NO_PREVIOUS: buffer_printf(out, "%s has no previous state to revert to.", channel); break;
    case REASON_UNKNOWN_CHANNEL:
        buffer_add_text(out, "There is no such channel");
        if (verdict->given.len) {
            buffer_add_text(out, " as ");
            add_quoted(out, verdict->given);
        }
        buffer_add_text(out, ". The channels, numbered 0 to 7, are " CHANNEL_LIST ".");
        break;
    case REASON_MALFORMED_TAG:
        add_quoted(out, verdict->given);
        buffer_printf(out, " is not a tag: it %s. A tag looks like InGame.Paused.", verdict->problem);
        break;
    case REASON_OUTSIDE_CHANNEL:
        if (slice_equal_fold(name_slice(&verdict->to), slice_of("None"))) {
            add_quoted(out, verdict->given);
            buffer_add_text(out, " is deleted: the configuration redirects it to no tag.");
            break;
        }
        buffer_printf(out, "%s is not a state of %s, whose states lie below %s.", verdict->to.text, channel,
                      sentence->rules->roots[verdict->channel].text);
        break;
    case REASON_UNEXPECTED_STATE:
        buffer_printf(out, "%s is in %.*s, but ", channel, SLICE_ARG(from));
        add_quoted(out, verdict->given);
        buffer_add_text(out, " was expected. Read the state again and retry.");
        break;
    default: add_ruling(sentence);
    }
}

struct place explain_place(const struct origin *origin) {
    struct place place;
    snprintf(place.text, sizeof place.text, "%s:%" PRIu32, origin->file, origin->line);
    return place;
}

static void list_origin(const struct origin *origin, void *context) {
    struct explanation *explanation = context;
    for (size_t i = 0; i < explanation->origin_count; i++)
        if (memcmp(&explanation->origins[i], origin, sizeof *origin) == 0) return;
    if (explanation->origin_count < EXPLAIN_MOST_ORIGINS)
        explanation->origins[explanation->origin_count++] = *origin;
}

static bool is_ruling(enum reason reason) {
    return reason == REASON_TERMINAL || reason == REASON_NOT_ALLOWED || reason == REASON_VETOED ||
           reason == REASON_REVERT_FORBIDDEN;
}

static void begin_sentence(struct sentence *sentence) {
    const struct verdict *verdict = sentence->verdict;
    sentence->channel = verdict->channel;
    sentence->from = verdict->from;
    sentence->to = name_slice(&verdict->to);
    if (verdict->follow_up) {
        sentence->channel = verdict->follow_up->channel;
        sentence->from = verdict->follow_up_from;
        sentence->to = rules_landing(verdict->follow_up->to)->name;
    }
    policy_of(sentence->rules, verdict->condition ? verdict->holder_state : sentence->from,
              &sentence->policy);
}

void explain_refusal(const struct rules *rules, const struct verdict *verdict, struct buffer *text,
                     struct explanation *explanation) {
    assert(verdict->code != CODE_SUCCESS);
    struct sentence sentence = {.rules = rules, .verdict = verdict, .out = text};
    const struct policy *policy = &sentence.policy;
    begin_sentence(&sentence);
    buffer_clear(text);
    add_message(&sentence);
    if (verdict->op == OP_RESTORE && !verdict->condition)
        buffer_add_text(text, " If the state was renamed, add a redirect.");
    explanation->message = buffer_slice(text);
    bool is_policy = is_ruling(verdict->reason);
    explanation->has_error_code = (is_policy || verdict->condition) && policy->error_code;
    if (explanation->has_error_code) explanation->error_code = policy->error_code->error_code;
    explanation->origin_count = 0;
    if (verdict->timeout) list_origin(&verdict->timeout->origin, explanation);
    if (verdict->follow_up) list_origin(&verdict->follow_up->origin, explanation);
    if (verdict->condition) list_origin(&verdict->condition->origin, explanation);
    if (is_policy) policy_each_origin(policy, verdict->reason, list_origin, explanation);
    explanation->is_ruling = is_policy || explanation->origin_count;
    explanation->steps = sentence.steps + explanation->origin_count;
}

static bool is_declared(const struct rules *rules, slice tag) {
    const struct known_tag *known = rules_find(rules, tag);
    return known && known->declared;
}

bool explain_other_root(const struct rules *rules, const struct change *change, struct buffer *out) {
    struct name typed, to;
    if (change->op != OP_SET || change->channel == NO_CHANNEL || !change->tag.len ||
        !memchr(change->tag.ptr, '.', change->tag.len) || tag_normalize(change->tag, &typed))
        return false;
    const struct known_tag *known = rules_find_nearest(rules, name_slice(&typed));
    while (known && !known->declared) known = known->parent;
    if (!known || !known->parent || judge_resolve(rules, change->channel, change->tag, &to)) return false;
    slice given = rules_short(rules, change->channel, name_slice(&to));
    bool was_taken_as_short = given.len < to.len && slice_equal_fold(name_slice(&typed), given);
    if (!was_taken_as_short || is_declared(rules, name_slice(&to))) return false;
    bool itself = known->name.len == given.len;
    const char *channel = channel_words[change->channel];
    const char *root = itself ? known->parent->name.ptr : known->name.ptr;
    buffer_printf(
        out,
        "'%s' is %s declared full tag, but it lies outside the root of %s, so it is taken as short for "
        "%s. If the states of %s lie below %s, give the channel 'root: %s'.",
        typed.text, itself ? "a" : "under a", channel, to.text, channel, root, root);
    return true;
}

bool explain_lacking_state(const struct rules *rules, int channel, slice tag, struct buffer *out) {
    if (!rules->channels[channel].strict) return false;
    struct verdict verdict = {.channel = channel, .given = tag, .reason = REASON_UNDECLARED};
    verdict.problem = judge_resolve(rules, channel, tag, &verdict.to);
    slice full = name_slice(&verdict.to);
    if (verdict.problem)
        verdict.reason = REASON_MALFORMED_TAG;
    else if (!tag_is_under(full, name_slice(&rules->roots[channel])))
        verdict.reason = REASON_OUTSIDE_CHANNEL;
    else if (is_declared(rules, full))
        return false;
    struct sentence sentence = {.rules = rules, .verdict = &verdict, .out = out};
    begin_sentence(&sentence);
    add_message(&sentence);
    return true;
}
