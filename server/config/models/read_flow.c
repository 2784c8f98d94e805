#include "server/config/models/read_flow.h"

#include "server/config/lint/spelling.h"
#include "server/config/models/keys.h"
#include "server/config/models/read_effects.h"
#include "server/config/models/read_rules.h"
#include "server/config/text/unreal.h"
#include "server/flow/conditions.h"

/* One file's mapping for one channel. */
struct section {
    struct channel_reader reader;
    const struct node *fields[CHANNEL_KEYS];
};

struct redirect {
    struct known_tag *from;
    struct origin origin;
};

struct flow_reader {
    struct rules *rules;
    struct diagnostics *diagnostics;
    const struct list *rows;
    struct arena scratch;
    struct list sections, redirects;
    struct buffer row_tags; /* an array of pointers to the known tags that rows declare */
    struct buffer mentions;
    struct table redirect_of;                              /* by the old name */
    const struct node *first[CHANNEL_COUNT][CHANNEL_KEYS]; /* of each single value */
};

static void collect_sections(struct flow_reader *reader, const struct node *mapping) {
    const struct node *seen[CHANNEL_COUNT] = {0};
    NODE_EACH (value, node_entries(mapping, reader->diagnostics)) {
        int channel = read_channel_key(value->key, seen, reader->diagnostics);
        if (channel == NO_CHANNEL) continue;
        struct section *section = arena_alloc(&reader->scratch, sizeof *section);
        if (!section) continue;
        section->reader =
            (struct channel_reader){reader->rules, reader->diagnostics, channel, &reader->mentions};
        node_fields(value, channel_keys, section->fields, reader->diagnostics);
        list_add(&reader->sections, &reader->scratch, section);
    }
}

static void each_section(struct flow_reader *reader,
                         void (*read)(struct flow_reader *, const struct section *)) {
    for (size_t i = 0; i < reader->sections.count; i++) read(reader, reader->sections.items[i]);
}

static void read_settings(struct flow_reader *reader, const struct section *section) {
    int channel = section->reader.channel;
    const struct node **first = reader->first[channel], *node = section->fields[CHANNEL_ROOT];
    node_agree_bool(&first[CHANNEL_STRICT], section->fields[CHANNEL_STRICT],
                    &reader->rules->channels[channel].strict, reader->diagnostics);
    struct name root, *own = &reader->rules->roots[channel];
    if (node_is_blank(node) || !node_tag(node, &root, reader->diagnostics)) return;
    if (!spelling_check_tag(node, reader->diagnostics)) spelling_check_keyword(node, reader->diagnostics);
    if (!first[CHANNEL_ROOT]) *own = root;
    node_agree(&first[CHANNEL_ROOT], node, slice_equal_fold(name_slice(own), name_slice(&root)),
               reader->diagnostics);
}

/* Roots that overlap fall back to the defaults, so that the rest can still be checked. */
static void check_roots(struct flow_reader *reader) {
    struct name *roots = reader->rules->roots;
    size_t errors = reader->diagnostics->errors;
    for (int inner = 0; inner < CHANNEL_COUNT; inner++) {
        for (int outer = 0; outer < CHANNEL_COUNT && reader->diagnostics->errors == errors; outer++) {
            if (inner == outer || !tag_is_under(name_slice(&roots[inner]), name_slice(&roots[outer])))
                continue;
            const struct node *node = reader->first[inner][CHANNEL_ROOT];
            if (!node) node = reader->first[outer][CHANNEL_ROOT];
            if (node)
                diagnose_error(reader->diagnostics, node->origin,
                               "the root of %s (%s) is under the root of %s (%s). Give each channel a branch "
                               "of its own.",
                               channel_words[inner], roots[inner].text, channel_words[outer],
                               roots[outer].text);
        }
    }
    for (int i = 0; i < CHANNEL_COUNT && reader->diagnostics->errors > errors; i++)
        tag_default_root(i, &roots[i]);
}

/* The first spelling of a tag stays, so `states` is made known before anything merely refers to it. */
static void spell_states(struct flow_reader *reader, const struct section *section) {
    const struct node *list = section->fields[CHANNEL_STATES];
    NODE_EACH (item, node_first_if(list, NODE_LIST)) {
        struct name tag;
        if (!tag_expand(item->text, reader->rules->roots, section->reader.channel, &tag))
            rules_intern(reader->rules, name_slice(&tag), item->origin);
    }
}

static void add_redirect(struct flow_reader *reader, struct known_tag *from, struct known_tag *to,
                         struct origin origin) {
    struct redirect *redirect = arena_alloc(&reader->scratch, sizeof *redirect);
    if (!redirect) return;
    *redirect = (struct redirect){from, origin};
    from->redirect = to;
    list_add(&reader->redirects, &reader->scratch, redirect);
    if (!table_put(&reader->redirect_of, from->name, redirect)) reader->scratch.failed = true;
}

static void read_redirects(struct flow_reader *reader, const struct section *section) {
    NODE_EACH (value, node_entries(section->fields[CHANNEL_REDIRECTS], reader->diagnostics)) {
        struct name old_name, new_name;
        bool has_old = read_full_tag(&section->reader, value->key, USE_OLD_NAME, &old_name);
        if (!read_full_tag(&section->reader, value, USE_STATE, &new_name) || !has_old) continue;
        struct known_tag *to = read_mention(&section->reader, value, &new_name, MENTION_NEW_NAME);
        struct known_tag *from = read_mention(&section->reader, value->key, &old_name, MENTION_OLD_NAME);
        if (!from || !to) continue;
        const struct redirect *first = table_find(&reader->redirect_of, from->name);
        if (!first)
            add_redirect(reader, from, to, value->key->origin);
        else if (from->redirect != to)
            diagnose_error(reader->diagnostics, value->key->origin,
                           "'%.*s' is already redirected to %s at %s:%u. Keep one of the two.",
                           NODE_ARG(value->key), from->redirect->name.ptr, first->origin.file,
                           (unsigned)first->origin.line);
    }
}

static void read_rows(struct flow_reader *reader, bool redirects) {
    for (size_t i = 0; i < reader->rows->count; i++) {
        const struct unreal_row *row = reader->rows->items[i];
        if ((row->target.len > 0) != redirects) continue;
        struct known_tag *to = NULL;
        if (redirects) to = rules_intern(reader->rules, row->target, row->origin);
        struct known_tag *tag = rules_intern(reader->rules, row->tag, row->origin);
        if (!redirects) buffer_add(&reader->row_tags, (const void *)&tag, sizeof(void *));
        /* A row's tag stands in quotes, so only what cannot be seen is a slip there. */
        if (tag && !to && tag->channel >= 0)
            spelling_check_name(&(struct node){.text = row->tag, .origin = row->origin}, reader->diagnostics);
        /* Unreal writes a redirect for a mere change of letter case too; that one is no rename. */
        if (tag && to && tag != to && !tag->redirect) add_redirect(reader, tag, to, row->origin);
    }
}

/* A project's tags that no channel has are none of our business, so a cycle of those only goes unfollowed. */
static void cut_cycle(struct flow_reader *reader, const struct redirect *redirect, struct known_tag *member) {
    bool has_state = member->channel >= 0;
    for (const struct known_tag *tag = member->redirect; tag != member; tag = tag->redirect)
        if (tag->channel >= 0) has_state = true;
    if (has_state) {
        diagnose_error(reader->diagnostics, redirect->origin,
                       "the redirects from %s form a cycle. Remove one of them.", redirect->from->name.ptr);
        member->redirect = NULL;
        return;
    }
    diagnose_warning(reader->diagnostics, redirect->origin,
                     "the redirects from %s form a cycle outside every channel, which is passed over. Remove "
                     "one of them.",
                     redirect->from->name.ptr);
    for (struct known_tag *tag = member, *next; tag->redirect; tag = next) {
        next = tag->redirect;
        tag->redirect = NULL;
    }
}

/* Points every redirect at the end of its chain, and cuts each cycle after reporting it. */
static void follow_redirects(struct flow_reader *reader) {
    size_t *walked_by = arena_alloc(&reader->scratch, reader->rules->tags.count * sizeof *walked_by);
    for (size_t i = 0; walked_by && i < reader->redirects.count; i++) {
        const struct redirect *redirect = reader->redirects.items[i];
        struct known_tag *end = redirect->from;
        for (; end->redirect && walked_by[end->index] != i + 1; end = end->redirect)
            walked_by[end->index] = i + 1;
        if (end->redirect) cut_cycle(reader, redirect, end);
        if (redirect->from->channel >= 0 && unreal_is_none(end->name)) {
            diagnostics_turn_to(reader->diagnostics, redirect->from->channel, redirect->from, NULL);
            diagnose_warning(
                reader->diagnostics, redirect->origin,
                "%s is redirected to no tag, so it counts as deleted and cannot be set. Name the "
                "state that replaces it, or remove the row.",
                redirect->from->name.ptr);
            diagnostics_turn_away(reader->diagnostics);
        }
        for (struct known_tag *tag = redirect->from, *next; tag && tag != end; tag = next) {
            next = tag->redirect;
            tag->redirect = end;
        }
    }
}

static void read_states(struct flow_reader *reader, const struct section *section) {
    NODE_EACH_ITEM (item, section->fields[CHANNEL_STATES], reader->diagnostics)
        declare_listed(reader->rules, read_known_tag(&section->reader, item, MENTION_STATE));
    const struct node *node = section->fields[CHANNEL_INITIAL];
    if (node_is_blank(node)) return;
    struct known_tag *initial = read_known_tag(&section->reader, node, MENTION_INITIAL);
    if (!initial) return;
    struct channel_rules *own = &reader->rules->channels[section->reader.channel];
    declare_listed(reader->rules, initial);
    if (!own->initial) own->initial = initial;
    node_agree(&reader->first[section->reader.channel][CHANNEL_INITIAL], node, own->initial == initial,
               reader->diagnostics);
}

static void read_all_rules(struct flow_reader *reader) {
    struct list merged = {0};
    for (size_t i = 0; i < reader->sections.count; i++) {
        const struct section *section = reader->sections.items[i];
        read_rule_keys(&section->reader, section->fields[CHANNEL_RULES], &merged);
    }
    void **next = merged.items;
    for (size_t i = 0; i < reader->sections.count && !reader->rules->arena.failed; i++) {
        const struct section *section = reader->sections.items[i];
        read_rule_bodies(&section->reader, section->fields[CHANNEL_RULES], &next);
    }
}

static void read_holds(struct flow_reader *reader, const struct section *section) {
    (void)reader;
    read_hold_while(&section->reader, section->fields[CHANNEL_HOLD_WHILE]);
}

static slice state_or_none(const struct rules *rules, int channel, slice state) {
    return state.len ? rules_short(rules, channel, state) : slice_of("no state");
}

static void check_initial_states(const struct rules *rules, struct diagnostics *diagnostics) {
    struct states initial = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (rules->channels[channel].initial) initial.of[channel] = rules->channels[channel].initial->name;
    int holder;
    const struct condition *broken = conditions_find_broken(rules, NULL, &initial, &holder);
    if (!broken) return;
    slice own = state_or_none(rules, holder, initial.of[holder]);
    slice other = state_or_none(rules, broken->channel, initial.of[broken->channel]);
    diagnose_error(
        diagnostics, broken->origin,
        "the initial states break this rule's '%s': %s starts in %.*s, and %s in %.*s. Change an 'initial', "
        "or the condition.",
        broken->excludes ? "excludes" : "requires", channel_words[holder], SLICE_ARG(own),
        channel_words[broken->channel], SLICE_ARG(other));
}

void read_flow(const struct list *mappings, const struct list *rows, struct rules *rules,
               struct diagnostics *diagnostics) {
    struct flow_reader reader = {.rules = rules, .diagnostics = diagnostics, .rows = rows};
    size_t errors = diagnostics->errors;
    for (size_t i = 0; i < mappings->count; i++) collect_sections(&reader, mappings->items[i]);
    each_section(&reader, read_settings);
    check_roots(&reader);
    rules_plant_roots(rules);
    each_section(&reader, spell_states);
    read_rows(&reader, false);
    each_section(&reader, read_redirects);
    read_rows(&reader, true);
    follow_redirects(&reader);
    for (size_t i = 0; i < BUFFER_COUNT(&reader.row_tags, void *); i++)
        declare_listed(rules, BUFFER_ITEMS(&reader.row_tags, void *)[i]);
    each_section(&reader, read_states);
    read_all_rules(&reader);
    each_section(&reader, read_holds);
    rules_seal(rules);
    if (!rules->arena.failed && diagnostics->errors == errors) check_initial_states(rules, diagnostics);
    if (!rules->arena.failed) lint_mentions(rules, &reader.mentions, diagnostics);
    buffer_free(&reader.mentions);
    if (reader.scratch.failed || reader.row_tags.failed) rules->arena.failed = true;
    buffer_free(&reader.row_tags);
    table_free(&reader.redirect_of);
    arena_free(&reader.scratch);
}
