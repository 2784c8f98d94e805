#include "tests/support/model_rules.h"

#define FILES 3

static const char *const ruled_tags[MODEL_RULED_TAGS] = {"A", "A.B", "A.B.C", "A.D", "AB", "E", "E.F", "Old"};
static const int ruled_channels[] = {0, 1, 3, 7};

static unsigned ruled_count = COUNT_OF(ruled_channels), link_odds = 1;

void model_rule_channels(unsigned count, unsigned one_link_in) {
    assert_between(count, 2, COUNT_OF(ruled_channels));
    ruled_count = count;
    link_odds = one_link_in;
}

static bool keeps_link(void) {
    return !pick(link_odds);
}

int model_pick_channel(void) {
    return ruled_channels[pick(ruled_count)];
}

int model_pick_tag(void) {
    return (int)pick(MODEL_RULED_TAGS);
}

const char *model_short_tag(int tag) {
    static char fillers[MODEL_TAGS][16];
    if (tag == NONE) return "none";
    if (tag < MODEL_RULED_TAGS) return ruled_tags[tag];
    if (!fillers[tag][0]) snprintf(fillers[tag], sizeof fillers[tag], "Page%d", tag);
    return fillers[tag];
}

int model_read_tag(int channel, doc tag) {
    if (object_is_nil(tag)) return NONE;
    static char roots[CHANNEL_COUNT][32];
    char *root = roots[channel];
    if (!*root) snprintf(root, sizeof roots[channel], "PGX.Flow.%s.", channel_words[channel]);
    size_t length = strlen(root);
    const char *full = text_at(tag, "");
    if (strncmp(full, root, length) != 0) STOP("%s is not below %s", full, root);
    for (int known = 0; known < MODEL_TAGS; known++)
        if (strcmp(full + length, model_short_tag(known)) == 0) return known;
    STOP("nobody named %s", full);
}

int model_read_channel(doc name) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (strcmp(text_at(name, ""), channel_words[channel]) == 0) return channel;
    STOP("%s is no channel", json(name));
}

bool model_is_under(int tag, int branch) {
    if (tag == NONE) return false;
    const char *name = model_short_tag(tag), *prefix = model_short_tag(branch);
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && (!name[length] || name[length] == '.');
}

bool model_covers(model_tags entries, int tag) {
    for (int entry = 0; entries >> entry; entry++)
        if (entries >> entry & 1 && model_is_under(tag, entry)) return true;
    return false;
}

bool model_serves(const struct model_rule *rule, int state) {
    if (state == NONE) return false;
    if (rule->key == MODEL_ANY) return true;
    if (rule->key == MODEL_EXACT) return state == rule->tag;
    return state != rule->tag && model_is_under(state, rule->tag);
}

bool model_same_key(const struct model_rule *a, const struct model_rule *b) {
    return a->key == b->key && a->tag == b->tag;
}

int model_redirect(const struct model_channel_rules *channel, int tag) {
    return tag == MODEL_OLD_TAG && channel->new_name != NONE ? channel->new_name : tag;
}

struct author {
    struct model_rules *rules;
    struct buffer *yaml;
    int channel;
    unsigned strictness; /* the higher, the more the rules forbid */
    unsigned linkage;    /* the higher, the more they set */
};

static struct model_channel_rules *rules_of(const struct author *author, int channel) {
    return &author->rules->channels[channel];
}

static int pick_live_tag(const struct author *author, int channel) {
    return model_redirect(rules_of(author, channel), model_pick_tag());
}

static int pick_other_channel(const struct author *author) {
    int other;
    do other = model_pick_channel();
    while (other == author->channel);
    return other;
}

/* At times by its old name. */
static const char *spell(const struct author *author, int channel, int tag) {
    if (tag == rules_of(author, channel)->new_name && pick(2)) return model_short_tag(MODEL_OLD_TAG);
    return model_short_tag(tag);
}

static const char *declare(const struct author *author, int channel, int tag) {
    for (int parent = 0; parent < MODEL_TAGS; parent++)
        if (model_is_under(tag, parent)) rules_of(author, channel)->declared |= (model_tags)1 << parent;
    return spell(author, channel, tag);
}

static model_tags invent_list(const struct author *author, const char *key, int channel, unsigned most) {
    model_tags tags = 0;
    buffer_printf(author->yaml, "%s: [", key);
    for (unsigned count = 1 + pick(most); count; count--) {
        int tag = pick_live_tag(author, channel);
        tags |= (model_tags)1 << tag;
        buffer_printf(author->yaml, "%s, ", spell(author, channel, tag));
    }
    buffer_add_text(author->yaml, "], ");
    return tags;
}

static void invent_condition(const struct author *author, const char *key, model_tags *tags, unsigned most) {
    int first = pick_other_channel(author), second = pick_other_channel(author);
    buffer_printf(author->yaml, "%s: {", key);
    tags[first] |= invent_list(author, channel_words[first], first, most);
    if (second != first && !pick(3)) tags[second] |= invent_list(author, channel_words[second], second, most);
    buffer_add_text(author->yaml, "}, ");
}

static int invent_flag(const struct author *author, const char *key) {
    int value = (int)pick(2);
    buffer_printf(author->yaml, "%s: %s, ", key, value ? "yes" : "off");
    return value;
}

static bool forbids(const struct author *author, unsigned weight) {
    return pick(60) < weight * author->strictness;
}

static void invent_limits(const struct author *author, struct model_rule *rule) {
    int channel = author->channel;
    if (forbids(author, 2)) rule->terminal = invent_flag(author, "terminal");
    if (forbids(author, 5)) rule->revert = invent_flag(author, "revert");
    if (rule->terminal != 1 && forbids(author, 7)) rule->allow = invent_list(author, "allow", channel, 4);
    if (!pick(4)) rule->always_allow = invent_list(author, "always_allow", channel, 2);
    if (forbids(author, 4)) rule->deny = invent_list(author, "deny", channel, 1);
    if (forbids(author, 3) && keeps_link()) invent_condition(author, "requires", rule->required, 5);
    if (forbids(author, 4) && keeps_link()) invent_condition(author, "excludes", rule->excluded, 2);
}

static void invent_sets(const struct author *author, struct model_rule *rule) {
    buffer_add_text(author->yaml, "sets: {");
    for (unsigned count = 1 + pick(2); count; count--) {
        int other = pick_other_channel(author), tag = pick_live_tag(author, other);
        if (rule->set_count && rule->sets[0].channel == other) continue;
        rule->sets[rule->set_count].channel = other;
        rule->sets[rule->set_count++].tag = tag;
        buffer_printf(author->yaml, "%s: %s, ", channel_words[other], declare(author, other, tag));
    }
    buffer_add_text(author->yaml, "}, ");
}

static void invent_timeout(const struct author *author, struct model_rule *rule) {
    static const struct {
        const char *words;
        int64_t us;
    } durations[] = {{"250ms", 250000}, {"1s", 1000000}, {"2", 2000000}, {"0.05m", 3000000}};
    unsigned duration = pick(COUNT_OF(durations));
    rule->after_us = durations[duration].us;
    rule->go = pick_live_tag(author, author->channel);
    buffer_printf(author->yaml, "timeout: {after: %s, go: %s}, ", durations[duration].words,
                  declare(author, author->channel, rule->go));
}

/* Two documents must not disagree on a single value, so `earlier` has what the others of this key gave. */
static void invent_single_values(const struct author *author, struct model_rule *rule,
                                 const struct model_rule *earlier) {
    if (earlier->closed == NONE && forbids(author, 4)) rule->closed = invent_flag(author, "closed");
    if (earlier->stacking == NONE && !pick(3)) {
        rule->stacking = pick(4) ? MODEL_PUSH : MODEL_CLEAR;
        buffer_printf(author->yaml, "stack: %s, ", rule->stacking == MODEL_PUSH ? "push" : "clear");
    }
    if (earlier->go == NONE && !pick(3)) invent_timeout(author, rule);
    if (!earlier->set_count && pick(6) < author->linkage && keeps_link()) invent_sets(author, rule);
    int below = (int)pick(MODEL_OLD_TAG);
    if (earlier->default_tag == NONE && rule->key == MODEL_EXACT && below != rule->tag &&
        model_is_under(below, rule->tag)) {
        rule->default_tag = below;
        buffer_printf(author->yaml, "default: %s, ", declare(author, author->channel, below));
    }
}

static const struct model_rule blank_rule = {.tag = NONE,
                                             .closed = NONE,
                                             .terminal = NONE,
                                             .revert = NONE,
                                             .stacking = NONE,
                                             .default_tag = NONE,
                                             .go = NONE};

static struct model_rule given_earlier(const struct model_channel_rules *channel,
                                       const struct model_rule *rule) {
    struct model_rule given = blank_rule;
    for (const struct model_rule *other = channel->rules; other < channel->rules + channel->count; other++) {
        if (!model_same_key(other, rule)) continue;
        if (other->closed != NONE) given.closed = other->closed;
        if (other->stacking != NONE) given.stacking = other->stacking;
        if (other->default_tag != NONE) given.default_tag = other->default_tag;
        if (other->go != NONE) given.go = other->go;
        given.set_count += other->set_count;
    }
    return given;
}

/* Parents are numbered before their children. */
static bool is_nearer(const struct model_rule *a, const struct model_rule *b) {
    return a->key == b->key ? a->tag > b->tag : a->key > b->key;
}

static const char *invent_key(const struct author *author, struct model_rule *rule) {
    static const int branches[] = {0, 0, 1, 5};
    unsigned kind = pick(10);
    if (kind == 0) return "*";
    if (kind < 4) {
        rule->key = MODEL_BRANCH;
        rule->tag = PICK(branches);
        declare(author, author->channel, rule->tag);
        return text("%s.*", model_short_tag(rule->tag));
    }
    rule->key = MODEL_EXACT;
    rule->tag = pick_live_tag(author, author->channel);
    return declare(author, author->channel, rule->tag);
}

static void add_rule(struct model_channel_rules *channel, const struct model_rule *rule) {
    int place = channel->count++;
    for (; place && is_nearer(&channel->rules[place - 1], rule); place--)
        channel->rules[place] = channel->rules[place - 1];
    channel->rules[place] = *rule;
}

static void invent_rule(const struct author *author) {
    struct model_channel_rules *channel = rules_of(author, author->channel);
    struct model_rule rule = blank_rule;
    buffer_printf(author->yaml, "rules: {'%s': {", invent_key(author, &rule));
    struct model_rule earlier = given_earlier(channel, &rule);
    invent_limits(author, &rule);
    invent_single_values(author, &rule, &earlier);
    buffer_add_text(author->yaml, "}}, ");
    add_rule(channel, &rule);
}

/* Two channels that chase each other between AB and E.F, which chance alone seldom brings about. */
static void write_circle(const struct author *author) {
    static const int tags[] = {4, 4, 6, 6};
    for (int i = 0; i < 4; i++) {
        int channel = ruled_channels[i % 2], other = ruled_channels[(i + 1) % 2], next = tags[(i + 1) % 4];
        struct model_rule rule = blank_rule;
        rule.key = MODEL_EXACT;
        rule.tag = tags[i];
        rule.sets[0].channel = other;
        rule.sets[0].tag = next;
        rule.set_count = 1;
        buffer_printf(author->yaml, "---\nchannels: {%s: {rules: {%s: {sets: {%s: %s}}}}}\n",
                      channel_words[channel], declare(author, channel, rule.tag), channel_words[other],
                      model_short_tag(next));
        add_rule(rules_of(author, channel), &rule);
    }
}

static void invent_settings(const struct author *author) {
    struct model_channel_rules *channel = rules_of(author, author->channel);
    if (channel->new_name != NONE)
        buffer_printf(author->yaml, "redirects: {Old: %s}, ", model_short_tag(channel->new_name));
    if (pick(2)) {
        channel->initial = pick_live_tag(author, author->channel);
        buffer_printf(author->yaml, "initial: %s, ", declare(author, author->channel, channel->initial));
    }
    channel->strict = !pick(5);
    if (channel->strict) buffer_add_text(author->yaml, "strict: true, ");
    int state = (int)pick(MODEL_OLD_TAG);
    declare(author, author->channel, state);
    buffer_printf(author->yaml, "states: [%s], ", model_short_tag(state));
}

static void invent_document(const struct author *author, void (*invent)(const struct author *)) {
    buffer_printf(author->yaml, "---\nchannels: {%s: {", channel_words[author->channel]);
    invent(author);
    buffer_add_text(author->yaml, "}}\n");
}

static void invent_hold(const struct author *author) {
    invent_condition(author, "hold_while", rules_of(author, author->channel)->hold_while, 2);
}

void model_invent_rules(struct model_rules *rules, const char *folder) {
    struct buffer yaml = {0};
    struct author author = {.rules = rules, .yaml = &yaml, .strictness = 1 + pick(4)};
    author.linkage = 1 + pick(4);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        rules->channels[channel] = (struct model_channel_rules){.initial = NONE, .new_name = NONE};
    for (size_t i = 0; i < ruled_count; i++)
        if (pick(2)) rules->channels[ruled_channels[i]].new_name = (int)pick(MODEL_OLD_TAG);
    for (int file = 0; file < FILES; file++) {
        buffer_clear(&yaml);
        if (file == 0 && !pick(8)) write_circle(&author);
        for (size_t i = 0; i < ruled_count; i++) {
            author.channel = ruled_channels[i];
            if (file == (int)i % FILES) invent_document(&author, invent_settings);
            if (!pick(4) && keeps_link()) invent_document(&author, invent_hold);
            for (unsigned count = 1 + pick(3); count; count--) invent_document(&author, invent_rule);
        }
        write_bytes(text("%s/%d.yaml", folder, file), buffer_slice(&yaml));
    }
    buffer_free(&yaml);
}
