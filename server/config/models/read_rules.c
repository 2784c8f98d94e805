#include "server/config/models/read_rules.h"

#include "server/config/models/keys.h"
#include "server/config/models/read_effects.h"

/* Whether the key is `Branch.*` or `*`. If so, `stem` is the branch: the channel's root for `*`. */
static bool split_key(const struct channel_reader *reader, const struct node *key, struct node *stem) {
    *stem = *key;
    slice text = slice_trim(key->text);
    if (!text.len || text.ptr[text.len - 1] != '*') return false;
    text = slice_trim((slice){text.ptr, text.len - 1});
    if (text.len && text.ptr[text.len - 1] != '.') return false;
    if (text.len)
        stem->text = (slice){text.ptr, text.len - 1};
    else
        stem->text = name_slice(&reader->rules->roots[reader->channel]);
    return true;
}

static struct rule *read_key(const struct channel_reader *reader, const struct node *key,
                             struct table *seen_states, struct table *seen_branches) {
    struct rules *rules = reader->rules;
    struct node stem;
    struct name name;
    bool branch = split_key(reader, key, &stem);
    if (!read_full_tag(reader, &stem, branch ? USE_BRANCH : USE_STATE, &name)) return NULL;
    struct known_tag *tag = read_mention(reader, key, &name, MENTION_KEY);
    if (!tag) return NULL;
    struct table *seen = branch ? seen_branches : seen_states;
    const struct node *first = table_find(seen, tag->name);
    if (first)
        node_report_repeat(key, first, reader->diagnostics);
    else if (!table_put(seen, tag->name, (void *)key))
        rules->arena.failed = true;
    /* A redirect renames one state, not those below it, so a branch key stays as it is. */
    if (!branch && tag->redirect) tag = tag->redirect;
    if (tag->channel >= 0) rules_declare(rules, tag);
    if (!branch) tag->listed = true;
    return rules_rule_for(rules, reader->channel, tag, branch);
}

void read_rule_keys(const struct channel_reader *reader, const struct node *mapping, struct list *merged) {
    struct table states = {0}, branches = {0};
    NODE_EACH (body, node_entries(mapping, reader->diagnostics))
        list_add(merged, &reader->rules->arena, read_key(reader, body->key, &states, &branches));
    table_free(&states);
    table_free(&branches);
}

/* Merges a flag for which `winner` anywhere wins, and returns whether this node says `winner`. */
static bool read_flag(const struct node *node, enum setting winner, enum setting *merged,
                      struct diagnostics *diagnostics) {
    bool value;
    if (!node_bool(node, &value, diagnostics)) return false;
    enum setting given = value ? SETTING_TRUE : SETTING_FALSE;
    if (*merged != winner) *merged = given;
    return given == winner;
}

static void read_body(const struct channel_reader *reader, const struct node *body, struct rule *rule) {
    struct diagnostics *diagnostics = reader->diagnostics;
    struct arena *arena = &reader->rules->arena;
    struct rule_part *part = arena_alloc(arena, sizeof *part);
    if (!part || !list_add(&rule->parts, arena, part)) return;
    part->origin = body->key->origin;
    if (!node_is_null(body) && body->kind != NODE_MAP) {
        node_report_wrong(body, "a rule, such as {allow: [Loading]}", diagnostics);
        return;
    }
    const struct node *fields[RULE_KEYS];
    node_fields(body, rule_keys, fields, diagnostics);
    lint_rule_layout(body, fields, diagnostics);
    if (read_entries(reader, fields[RULE_ALLOW], &part->allow))
        part->fields |= FIELD_ALLOW;
    else if (fields[RULE_ALLOW])
        part->fields |= FIELD_EMPTY_ALLOW;
    for (size_t i = 0; i < part->allow.count; i++) list_add(&rule->allow.tags, arena, part->allow.items[i]);
    if (read_entries(reader, fields[RULE_DENY], &rule->deny.tags)) part->fields |= FIELD_DENY;
    if (read_entries(reader, fields[RULE_ALWAYS_ALLOW], &part->always_allow))
        part->fields |= FIELD_ALWAYS_ALLOW;
    for (size_t i = 0; i < part->always_allow.count; i++)
        list_add(&rule->always_allow.tags, arena, part->always_allow.items[i]);
    read_effects(reader, fields, rule, part);
    if (read_flag(fields[RULE_REVERT], SETTING_FALSE, &rule->revert, diagnostics))
        part->fields |= FIELD_NO_REVERT;
    if (read_flag(fields[RULE_TERMINAL], SETTING_TRUE, &rule->terminal, diagnostics))
        part->fields |= FIELD_TERMINAL;
    if ((part->fields & FIELD_TERMINAL) && (part->fields & FIELD_ALLOW))
        diagnose_error(diagnostics, fields[RULE_TERMINAL]->key->origin,
                       "'terminal' lets nothing follow, so it cannot stand beside 'allow'. Remove one.");
    int64_t code;
    if (node_int(fields[RULE_ERROR_CODE], &code, diagnostics) && !rule->has_error_code) {
        rule->has_error_code = true;
        rule->error_code = code;
    }
    slice description;
    if (node_text(fields[RULE_DESCRIPTION], &description, diagnostics) && !rule->description.len)
        rule->description = arena_copy(arena, description);
}

void read_rule_bodies(const struct channel_reader *reader, const struct node *mapping, void ***merged) {
    NODE_EACH (body, node_first_if(mapping, NODE_MAP)) {
        /* A rule whose key was refused is still read, for its own errors. */
        struct rule *rule = **merged, unused = {0};
        (*merged)++;
        if (!rule) rule = &unused;
        diagnostics_turn_to(reader->diagnostics, reader->channel, rule->tag, NULL);
        read_body(reader, body, rule);
    }
    diagnostics_turn_away(reader->diagnostics);
}
