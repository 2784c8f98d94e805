#include "server/config/models/read_effects.h"

#include "server/config/models/keys.h"
#include "server/config/text/duration.h"

#define SHORTEST_TIMEOUT_US 1000
#define LONGEST_TIMEOUT_US (10000 * DAY_US)

/* One file's share of a rule, being read. */
struct body {
    const struct channel_reader *reader;
    struct rule *rule;
    struct rule_part *part;
};

static void report_clash(const struct body *body, const struct node *key, struct origin first) {
    diagnose_error(body->reader->diagnostics, key->origin,
                   "this rule's '%.*s' has another value at %s:%u. Keep one of the two.", NODE_ARG(key),
                   first.file, (unsigned)first.line);
}

/* For a value that must be the same in all files. */
static void agree(const struct body *body, const struct node *node, unsigned fields, bool is_same) {
    for (size_t i = 0; !is_same && i < body->rule->parts.count; i++) {
        const struct rule_part *part = body->rule->parts.items[i];
        if (!(part->fields & fields)) continue;
        report_clash(body, node->key, part->origin);
        return;
    }
}

/* A field that is written with no value would silently do nothing. */
static bool has_value(const struct channel_reader *reader, const struct node *node, const char *wanted) {
    if (!node) return false;
    if (!node_is_blank(node)) return true;
    diagnose_error(reader->diagnostics, node->key->origin, "'%.*s' has no value. Give it %s, or remove it.",
                   NODE_ARG(node->key), wanted);
    return false;
}

/* Declares it. NULL after an error. */
static struct known_tag *read_target(const struct channel_reader *reader, const struct node *node) {
    if (!has_value(reader, node, "a state")) return NULL;
    struct known_tag *target = read_known_tag(reader, node, MENTION_TARGET);
    declare_listed(reader->rules, target);
    return target;
}

static void read_closed(const struct body *body, const struct node *node) {
    bool is_closed;
    if (!node_bool(node, &is_closed, body->reader->diagnostics)) return;
    enum setting given = is_closed ? SETTING_TRUE : SETTING_FALSE;
    agree(body, node, FIELD_CLOSED | FIELD_NOT_CLOSED, given == body->rule->closed);
    body->rule->closed = given;
    body->part->fields |= is_closed ? FIELD_CLOSED : FIELD_NOT_CLOSED;
}

static void read_default(const struct body *body, const struct node *node) {
    const struct channel_reader *reader = body->reader;
    struct rule *rule = body->rule;
    struct known_tag *target = read_target(reader, node);
    if (!target || !rule->tag) return;
    slice own = rules_short(reader->rules, reader->channel, rule->tag->name);
    if (rule->branch && rule->tag->channel < 0) {
        diagnose_error(
            reader->diagnostics, node->key->origin,
            "'default' belongs on the key of one state, not on '*'. A channel starts in its 'initial'.");
    } else if (rule->branch) {
        diagnose_error(reader->diagnostics, node->key->origin,
                       "'default' belongs on the key of one state. Put it under '%.*s', without '.*'.",
                       SLICE_ARG(own));
    } else if (!tag_is_below(target->name, rule->tag->name)) {
        diagnose_error(reader->diagnostics, node->origin,
                       "the default of %.*s must be a state below it, written in full, such as %.*s.%.*s.",
                       SLICE_ARG(own), SLICE_ARG(own), SLICE_ARG(tag_leaf(target->name)));
    } else {
        agree(body, node, FIELD_DEFAULT, target == rule->default_state);
        rule->default_state = target;
        body->part->fields |= FIELD_DEFAULT;
    }
}

static void read_stack(const struct body *body, const struct node *node) {
    static const char *const words[] = {"push", "clear", NULL};
    static const char wanted[] = "'push' or 'clear'";
    int index;
    if (!has_value(body->reader, node, wanted)) return;
    if (node_is_null(node) || node->kind != NODE_SCALAR) {
        node_report_wrong(node, wanted, body->reader->diagnostics);
        return;
    }
    if (!node_word(node, words, &index, body->reader->diagnostics)) return;
    enum stack_rule given = index == 0 ? STACK_PUSH : STACK_CLEAR;
    agree(body, node, FIELD_STACK, given == body->rule->stack);
    body->rule->stack = given;
    body->part->fields |= FIELD_STACK;
}

static bool read_duration(const struct node *node, int64_t *span_us, struct diagnostics *diagnostics) {
    double seconds;
    if (node->kind == NODE_SCALAR && node_parse_float(node->text, &seconds)) {
        bool fits = seconds > 0 && seconds <= (double)LONGEST_TIMEOUT_US / (double)SECOND_US;
        *span_us = fits ? (int64_t)(seconds * (double)SECOND_US + 0.5) : 0;
    } else if (node->kind != NODE_SCALAR || !duration_parse(node->text, span_us)) {
        return node_report_wrong(node, "a duration, such as 250ms, 3s, 1.5m or 1h30m", diagnostics);
    }
    if (*span_us >= SHORTEST_TIMEOUT_US && *span_us <= LONGEST_TIMEOUT_US) return true;
    return node_report_wrong(node, "a duration from 1ms to 10000 days", diagnostics);
}

/* In braces, the comma of 1,5s ends the value, and 5s is taken for a key. */
static bool has_decimal_comma(const struct node *timeout, struct diagnostics *diagnostics) {
    NODE_EACH (value, timeout->first) {
        const struct node *rest = value->next;
        if (!rest || !node_is_blank(rest) || !strspn(rest->key->text.ptr, "0123456789")) continue;
        if (value->kind != NODE_SCALAR || !slice_equal_fold(value->key->text, slice_of("after"))) continue;
        diagnose_error(diagnostics, value->origin,
                       "a comma cuts this duration in two. Write a fraction with a dot, as in 1.5s, and "
                       "thousands with nothing between them.");
        return true;
    }
    return false;
}

static void read_timeout(const struct body *body, const struct node *node) {
    static const char example[] = "a duration and a state, such as {after: 3s, go: Race}";
    struct diagnostics *diagnostics = body->reader->diagnostics;
    if (!has_value(body->reader, node, example)) return;
    if (node->kind != NODE_MAP) {
        node_report_wrong(node, example, diagnostics);
        return;
    }
    if (has_decimal_comma(node, diagnostics)) return;
    const struct node *fields[TIMEOUT_KEYS];
    size_t errors = diagnostics->errors;
    node_fields(node, timeout_keys, fields, diagnostics);
    struct timeout given = {.go = read_target(body->reader, fields[TIMEOUT_GO]),
                            .origin = body->part->origin};
    bool has_time =
        fields[TIMEOUT_AFTER] && read_duration(fields[TIMEOUT_AFTER], &given.after_us, diagnostics);
    if (!given.go || !has_time) {
        if (diagnostics->errors == errors)
            diagnose_error(diagnostics, node->key->origin, "this timeout has no '%s'. It takes %s.",
                           has_time ? "go" : "after", example);
        return;
    }
    const struct timeout *first = body->rule->timeout;
    if (first && (first->go != given.go || first->after_us != given.after_us))
        report_clash(body, node->key, first->origin);
    if (first) return;
    body->rule->timeout = arena_alloc(&body->reader->rules->arena, sizeof given);
    if (body->rule->timeout) *body->rule->timeout = given;
    body->part->fields |= FIELD_TIMEOUT;
}

/* The first entry of a mapping by channel. */
static const struct node *other_channels(const struct channel_reader *reader, const struct node *mapping) {
    static const char example[] = "another channel with its state, such as {UI: Hud}";
    if (!has_value(reader, mapping, example)) return NULL;
    if (mapping->kind != NODE_MAP) node_report_wrong(mapping, example, reader->diagnostics);
    return node_first_if(mapping, NODE_MAP);
}

/* Gives a reader of the channel that an entry names. False after an error. */
static bool turn_to_other(const struct channel_reader *reader, const struct node *mapping,
                          const struct node *entry, const struct node *seen[CHANNEL_COUNT],
                          struct channel_reader *other) {
    *other = *reader;
    if (node_is_blank(entry) && channel_find(entry->key->text) < 0) {
        diagnose_error(
            reader->diagnostics, entry->key->origin,
            "'%.*s' stands alone, where '%.*s' takes a channel and its state. Write {UI: Hud}, with a "
            "space after the colon; in a condition, several states go in brackets.",
            NODE_ARG(entry->key), NODE_ARG(mapping->key));
        return false;
    }
    other->channel = read_channel_key(entry->key, seen, reader->diagnostics);
    if (other->channel != reader->channel) return other->channel != NO_CHANNEL;
    diagnose_error(reader->diagnostics, entry->key->origin,
                   "'%.*s' is for other channels, and this is %s itself. Within a channel, use 'allow', "
                   "'deny', 'default' or 'timeout'.",
                   NODE_ARG(mapping->key), channel_words[reader->channel]);
    return false;
}

/* `like` gives all but the channel and the tags. Returns whether it added any. */
static bool read_conditions(const struct channel_reader *reader, const struct node *mapping,
                            struct condition like, struct list *conditions) {
    struct arena *arena = &reader->rules->arena;
    const struct node *seen[CHANNEL_COUNT] = {0};
    size_t before = conditions->count;
    NODE_EACH (entry, other_channels(reader, mapping)) {
        struct channel_reader other;
        if (!turn_to_other(reader, mapping, entry, seen, &other)) continue;
        struct condition *condition = arena_alloc(arena, sizeof *condition);
        if (!condition) break;
        *condition = like;
        condition->channel = other.channel;
        size_t errors = reader->diagnostics->errors;
        if (read_entries(&other, entry, &condition->tags.tags))
            list_add(conditions, arena, condition);
        else if (reader->diagnostics->errors == errors)
            diagnose_error(reader->diagnostics, entry->key->origin,
                           "'%.*s' names no state of %s. Name one, or remove it.", NODE_ARG(mapping->key),
                           channel_words[other.channel]);
    }
    return conditions->count > before;
}

static const struct follow_up *find_follow_up(const struct rule *rule, int channel) {
    for (size_t i = 0; i < rule->sets.count; i++) {
        const struct follow_up *follow_up = rule->sets.items[i];
        if (follow_up->channel == channel) return follow_up;
    }
    return NULL;
}

static void read_sets(const struct body *body, const struct node *mapping) {
    struct arena *arena = &body->reader->rules->arena;
    const struct node *seen[CHANNEL_COUNT] = {0};
    NODE_EACH (entry, other_channels(body->reader, mapping)) {
        struct channel_reader other;
        size_t errors = body->reader->diagnostics->errors;
        if (!turn_to_other(body->reader, mapping, entry, seen, &other)) continue;
        const struct known_tag *target = read_target(&other, entry);
        if (!target || body->reader->diagnostics->errors > errors) continue;
        const struct follow_up *first = find_follow_up(body->rule, other.channel);
        if (first && first->to != target)
            diagnose_error(other.diagnostics, entry->origin,
                           "this rule sets %s to %.*s at %s:%u. Keep one of the two.",
                           channel_words[other.channel],
                           SLICE_ARG(rules_short(other.rules, other.channel, first->to->name)),
                           first->origin.file, (unsigned)first->origin.line);
        if (first) continue;
        struct follow_up *follow_up = arena_alloc(arena, sizeof *follow_up);
        if (!follow_up || !list_add(&body->rule->sets, arena, follow_up)) return;
        *follow_up = (struct follow_up){.channel = other.channel, .to = target, .origin = body->part->origin};
        body->part->fields |= FIELD_SETS;
    }
}

void read_effects(const struct channel_reader *reader, const struct node *const *fields, struct rule *rule,
                  struct rule_part *part) {
    struct body body = {reader, rule, part};
    read_closed(&body, fields[RULE_CLOSED]);
    read_default(&body, fields[RULE_DEFAULT]);
    read_stack(&body, fields[RULE_STACK]);
    read_timeout(&body, fields[RULE_TIMEOUT]);
    read_sets(&body, fields[RULE_SETS]);
    struct condition like = {.origin = part->origin};
    if (read_conditions(reader, fields[RULE_REQUIRES], like, &rule->conditions))
        part->fields |= FIELD_CONDITIONS;
    like.excludes = true;
    if (read_conditions(reader, fields[RULE_EXCLUDES], like, &rule->conditions))
        part->fields |= FIELD_CONDITIONS;
}

void read_hold_while(const struct channel_reader *reader, const struct node *mapping) {
    if (!mapping) return;
    read_conditions(reader, mapping, (struct condition){.origin = mapping->key->origin},
                    &reader->rules->channels[reader->channel].holds);
}
