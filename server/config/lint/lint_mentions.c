#include "server/config/lint/lint_mentions.h"

#include "server/config/lint/lookalike.h"
#include "server/config/lint/spelling.h"
#include "server/config/models/keys.h"
#include "server/flow/explain.h"

struct usage {
    size_t mentions;        /* of the tag and those below it */
    size_t targets;         /* those of them that are in `default`, `sets` or `go` */
    bool is_first_a_target; /* so it is in no Unreal row */
    bool in_states;
    bool named; /* in a list of states, or as a rule's key */
};

struct judge {
    const struct rules *rules;
    struct diagnostics *diagnostics;
    struct arena arena;
    struct usage *usages;
    /* Filled when the first undeclared entry needs them. */
    struct endings {
        struct table states; /* by the loose form of each ending: InGame.Paused and Paused */
        bool filled, has_spaces;
    } endings[CHANNEL_COUNT];
    struct buffer form;
};

static slice short_name(const struct judge *judge, int channel, const struct known_tag *tag) {
    return tag_short(tag->name, name_slice(&judge->rules->roots[channel]));
}

static bool has_space(slice text) {
    return memchr(text.ptr, ' ', text.len) != NULL;
}

static bool is_digit_at(slice text, size_t at) {
    return at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '9';
}

/* The name with nothing between its words, so that InGame/Paused and In_Game.Paused agree. A separator before
 * a digit stays, as 1.10 is not 11.0. Valid until the next call. */
static slice loose_form(struct judge *judge, slice name) {
    judge->form.len = 0;
    for (size_t start = 0, end = 0; start < name.len; start = ++end) {
        while (end < name.len && (!strchr(" ._-/\\:>", name.ptr[end]) || is_digit_at(name, end + 1))) end++;
        lookalike_fold((slice){name.ptr + start, end - start}, &judge->form);
    }
    return buffer_slice(&judge->form);
}

static slice without_first_segment(slice name) {
    const char *dot = memchr(name.ptr, '.', name.len);
    return dot ? slice_from(name, (size_t)(dot - name.ptr) + 1) : NO_SLICE;
}

/* Naming a target declares it, so not even a strict channel refuses a slip there. */
static bool is_only_a_target(const struct judge *judge, const struct known_tag *tag) {
    const struct usage *usage = &judge->usages[tag->index];
    return usage->is_first_a_target && usage->targets == usage->mentions;
}

static void add_endings(struct judge *judge, struct endings *endings, struct known_tag *state) {
    slice name = short_name(judge, state->channel, state);
    if (has_space(name)) endings->has_spaces = true;
    /* Only the whole name and the last few segments, so that deep tags cost no more than others. */
    for (size_t dropped = 0; name.len && dropped < 4; dropped++, name = without_first_segment(name)) {
        slice form = loose_form(judge, name);
        bool gives_way = dropped || is_only_a_target(judge, state);
        if (!form.len || (gives_way && table_find(&endings->states, form))) continue;
        if (!table_put(&endings->states, arena_copy(&judge->arena, form), state)) judge->arena.failed = true;
    }
}

static const struct endings *endings_of(struct judge *judge, int channel) {
    struct endings *endings = &judge->endings[channel];
    const struct list *states = &judge->rules->channels[channel].states;
    for (size_t i = 0; !endings->filled && i < states->count; i++)
        if (!is_only_a_target(judge, states->items[i])) add_endings(judge, endings, states->items[i]);
    for (size_t i = 0; !endings->filled && i < states->count; i++)
        if (is_only_a_target(judge, states->items[i])) add_endings(judge, endings, states->items[i]);
    endings->filled = true;
    return endings;
}

static const struct known_tag *find_short(const struct judge *judge, int channel, slice name) {
    struct name tag;
    if (tag_expand(name, judge->rules->roots, channel, &tag)) return NULL;
    return rules_find(judge->rules, name_slice(&tag));
}

/* What the words of a name are when each is taken for a tag of its own. */
struct words {
    size_t count, known, in_states;
};

static struct words words_of(const struct judge *judge, const struct mention *mention) {
    struct words words = {0};
    slice name = short_name(judge, mention->channel, mention->tag), rest = name;
    for (slice word; (word = spelling_next_word(&rest)).len && word.len < name.len; words.count++) {
        const struct known_tag *tag = find_short(judge, mention->channel, word);
        if (!tag || tag_is_under(mention->tag->name, tag->name)) continue;
        words.known++;
        words.in_states += judge->usages[tag->index].in_states;
    }
    return words;
}

/* Whether the segment that has the space is written nowhere else. */
static bool is_spelled_once(const struct judge *judge, const struct known_tag *tag) {
    while (tag->parent && tag->parent->channel >= 0 && has_space(tag->parent->name)) tag = tag->parent;
    return judge->usages[tag->index].mentions == 1;
}

static void check_declaration(struct judge *judge, const struct mention *mention) {
    const struct node *node = mention->node;
    if (!node->plain || !is_spelled_once(judge, mention->tag)) return;
    struct words words = words_of(judge, mention);
    if (words.count < 2) return;
    /* Game Over may well stand in a list beside Game, but Idle Run hardly in one that lacks Idle. */
    bool hides_state = mention->role == MENTION_STATE && words.known > words.in_states;
    if (words.known == words.count || hides_state || spelling_has_several_tags(node->text))
        spelling_report_joined(node, judge->diagnostics);
}

/* The declared state that an undeclared name is another way to write, or NULL. */
static const struct known_tag *find_meant(struct judge *judge, const struct mention *mention) {
    const struct endings *endings = endings_of(judge, mention->channel);
    slice name = short_name(judge, mention->channel, mention->tag);
    const struct known_tag *meant = table_find(&endings->states, loose_form(judge, name));
    if (meant == mention->tag) meant = NULL;
    /* Global.Credits, or a root that is mistyped before its last segment. */
    slice root_end = tag_leaf(name_slice(&judge->rules->roots[mention->channel]));
    for (slice rest = name; !meant && rest.len; rest = without_first_segment(rest)) {
        if (!tag_is_below(rest, root_end) && !tag_is_below(rest, slice_of(channel_words[mention->channel])))
            continue;
        meant = find_short(judge, mention->channel, without_first_segment(rest));
    }
    return meant && meant->declared ? meant : NULL;
}

/* Credits.Shop, where both are states and Credits has no other child. */
static bool has_dot_for_comma(const struct judge *judge, const struct mention *mention) {
    const struct known_tag *tag = mention->tag, *parent = tag->parent;
    if (!parent || !parent->listed || parent->branch_rule || parent->child != tag || tag->sibling)
        return false;
    const struct known_tag *second = find_short(judge, mention->channel, tag_leaf(tag->name));
    return second && second != parent && second->listed;
}

static void report_undeclared(struct judge *judge, const struct mention *mention,
                              const struct known_tag *tag) {
    struct suggestion nearest = {0};
    if (diagnostics_may_suggest(judge->diagnostics, judge->rules->channels[mention->channel].states.count))
        nearest = explain_nearest_state(judge->rules, mention->channel, tag->name);
    diagnose_warning(judge->diagnostics, mention->node->origin,
                     "'%.*s' matches no declared state of the strict channel %s.%s", NODE_ARG(mention->node),
                     channel_words[mention->channel],
                     nearest.best.len ? suggest_hint(&nearest) : " Add it to 'states'.");
}

/* Returns whether it found why a name is not declared. */
static bool explain_undeclared(struct judge *judge, const struct mention *mention) {
    const struct node *node = mention->node;
    if (spelling_check_keyword(node, judge->diagnostics)) return true;
    const struct known_tag *meant = find_meant(judge, mention);
    if (meant) {
        slice name = short_name(judge, mention->channel, meant);
        diagnose_warning(
            judge->diagnostics, node->origin,
            "'%.*s' matches no declared state, and does not cover %.*s. Write that, or add it to "
            "'states'.",
            NODE_ARG(node), SLICE_ARG(name));
        return true;
    }
    struct words words = words_of(judge, mention);
    bool is_odd_one = has_space(mention->tag->name) && !endings_of(judge, mention->channel)->has_spaces &&
                      is_spelled_once(judge, mention->tag);
    bool joined = words.count > 1 && words.known == words.count;
    bool may_be_joined = words.count > 1 && (words.known || is_odd_one);
    if (node->plain && (may_be_joined || has_dot_for_comma(judge, mention))) joined = true;
    if (joined) spelling_report_joined(node, judge->diagnostics);
    return joined;
}

static void check_reference(struct judge *judge, const struct mention *mention) {
    const struct known_tag *tag = mention->tag->redirect ? mention->tag->redirect : mention->tag;
    if (tag->declared || tag->channel < 0) return;
    if (tag == mention->tag && explain_undeclared(judge, mention)) return;
    if (judge->rules->channels[mention->channel].strict) report_undeclared(judge, mention, tag);
}

static void check_target(struct judge *judge, const struct mention *mention) {
    const struct node *node = mention->node;
    const struct known_tag *meant = NULL;
    if (is_only_a_target(judge, mention->tag)) {
        if (spelling_check_keyword(node, judge->diagnostics)) return;
        meant = find_meant(judge, mention);
    }
    if (!meant || tag_is_under(mention->tag->name, meant->name)) {
        check_declaration(judge, mention);
        return;
    }
    slice name = short_name(judge, mention->channel, meant);
    diagnose_warning(
        judge->diagnostics, node->origin,
        "'%.*s' declares a state of its own, which is not %.*s. Write that, or add it to 'states'.",
        NODE_ARG(node), SLICE_ARG(name));
}

static bool is_exactly_one_of(slice text, const char *const *words) {
    while (*words && !slice_is(text, *words)) words++;
    return *words != NULL;
}

/* Returns whether the name is one of the format's own keys, which wrong indentation has made a state. */
static bool check_misplaced(struct judge *judge, const struct mention *mention) {
    const struct node *node = mention->node;
    if (!node->plain || judge->usages[mention->tag->index].mentions > 1) return false;
    bool starts_like_key = node->text.ptr[0] >= 'a' && node->text.ptr[0] <= 'z';
    if (!starts_like_key) return false;
    if (!is_exactly_one_of(node->text, channel_keys) && !is_exactly_one_of(node->text, rule_keys))
        return false;
    /* Such words as closed and timeout are fine states, and as keys that have slipped they cause an error. */
    bool is_likely_name = slice_index_fold(rule_keys, node->text) >= RULE_ALWAYS_ALLOW;
    if (is_likely_name && !judge->diagnostics->errors) return false;
    diagnose_warning(judge->diagnostics, node->origin,
                     "'%.*s' is read as a state's name here, and not as a setting. Check its "
                     "indentation." SPELLING_IF_MEANT,
                     NODE_ARG(node));
    return true;
}

static void turn_to(struct judge *judge, const struct mention *mention) {
    if (mention->owner)
        diagnostics_turn_to(judge->diagnostics, mention->owner_channel, mention->owner, mention->tag);
    else
        diagnostics_turn_to(judge->diagnostics, mention->channel, mention->tag, NULL);
}

static void check_mention(struct judge *judge, const struct mention *mention) {
    const struct node *node = mention->node;
    enum mention_role role = mention->role;
    turn_to(judge, mention);
    if (spelling_check_tag(node, judge->diagnostics)) return;
    if ((role == MENTION_KEY || role == MENTION_OLD_NAME) && check_misplaced(judge, mention)) return;
    /* None and No are fine states to start in, but null and false are YAML's own words. */
    bool is_yaml_word = node_is_null(node) || slice_is(node->text, "false") || slice_is(node->text, "true");
    if (is_yaml_word && !judge->usages[mention->tag->index].named &&
        spelling_check_keyword(node, judge->diagnostics))
        return;
    if (role == MENTION_ENTRY || role == MENTION_NEW_NAME)
        check_reference(judge, mention);
    else if (role == MENTION_TARGET)
        check_target(judge, mention);
    else if (role != MENTION_OLD_NAME)
        check_declaration(judge, mention);
}

static void count_usage(struct judge *judge, const struct mention *mention) {
    struct usage *usage = &judge->usages[mention->tag->index];
    bool is_item = mention->role == MENTION_STATE && !mention->node->key;
    if (mention->role == MENTION_STATE) usage->in_states = true;
    if (is_item || mention->role == MENTION_KEY) usage->named = true;
    bool is_target = mention->role == MENTION_TARGET;
    struct origin first = mention->tag->origin, here = mention->node->origin;
    if (is_target && first.file == here.file && first.line == here.line) usage->is_first_a_target = true;
    for (const struct known_tag *tag = mention->tag; tag; tag = tag->parent) {
        judge->usages[tag->index].mentions++;
        if (is_target) judge->usages[tag->index].targets++;
    }
}

void lint_mentions(const struct rules *rules, const struct buffer *mentions,
                   struct diagnostics *diagnostics) {
    struct judge judge = {.rules = rules, .diagnostics = diagnostics};
    const struct mention *all = BUFFER_ITEMS(mentions, const struct mention);
    judge.usages = arena_alloc(&judge.arena, rules->tags.count * sizeof *judge.usages);
    size_t count = 0;
    if (judge.usages) count = BUFFER_COUNT(mentions, struct mention);
    for (size_t i = 0; i < count; i++) count_usage(&judge, &all[i]);
    for (size_t i = 0; i < count; i++) check_mention(&judge, &all[i]);
    diagnostics_turn_away(diagnostics);
    if (judge.arena.failed || judge.form.failed || mentions->failed)
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    for (int i = 0; i < CHANNEL_COUNT; i++) table_free(&judge.endings[i].states);
    buffer_free(&judge.form);
    arena_free(&judge.arena);
}

/* The rule's key that stands in a description as a line or an entry of its own would, or NULL. */
static const char *swallowed_key(const struct node *description) {
    if (!description || (!description->plain && !description->folded)) return NULL;
    const char *text = description->text.ptr;
    for (const char *const *key = rule_keys; *key; key++) {
        for (const char *at = strstr(text, *key); at; at = strstr(at + 1, *key))
            if (at[strlen(*key)] == ':' && (at == text || at[-1] == ' ' || at[-1] == '\n')) return *key;
    }
    return NULL;
}

static void check_has_entries(const struct node *list, const char *key, const char *verb,
                              struct diagnostics *diagnostics) {
    if (list && node_is_blank(list) && !list->text.len)
        diagnose_warning(diagnostics, list->key->origin,
                         "this '%s' has no value, so it %s nothing; '#' starts a comment and '&' an anchor. "
                         "Name the states, or write [].",
                         key, verb);
}

void lint_rule_layout(const struct node *body, const struct node *const *fields,
                      struct diagnostics *diagnostics) {
    spelling_check_entry(body, diagnostics);
    check_has_entries(fields[RULE_DENY], "deny", "vetoes", diagnostics);
    check_has_entries(fields[RULE_ALWAYS_ALLOW], "always_allow", "allows", diagnostics);
    const char *key = swallowed_key(fields[RULE_DESCRIPTION]);
    if (key)
        diagnose_warning(diagnostics, fields[RULE_DESCRIPTION]->origin,
                         "this description has '%s:' in it, which is only text there. Indent that key like "
                         "'description', or put a comma before it and a space after it." SPELLING_IF_MEANT,
                         key);
}
