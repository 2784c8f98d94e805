/* The flow model: roots, known tags, redirects and merged rules. The config loader builds one; after
 * rules_seal it does not change. An empty model allows every transition. */
#ifndef FLOW_RULES_H
#define FLOW_RULES_H

#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "proto/model/tag.h"

/* A place in a config file. */
struct origin {
    const char *file;
    uint32_t line, column;
};

enum rule_field {
    FIELD_ALLOW = 1 << 0,
    FIELD_DENY = 1 << 1,
    FIELD_NO_REVERT = 1 << 2,
    FIELD_TERMINAL = 1 << 3,
    FIELD_EMPTY_ALLOW = 1 << 4,
    FIELD_ALWAYS_ALLOW = 1 << 5,
    FIELD_CLOSED = 1 << 6, /* true */
    FIELD_DEFAULT = 1 << 7,
    FIELD_CONDITIONS = 1 << 8,
    FIELD_SETS = 1 << 9,
    FIELD_STACK = 1 << 10,
    FIELD_TIMEOUT = 1 << 11,
    FIELD_NOT_CLOSED = 1 << 12,
};

/* One file's share of a merged rule, and the fields that it gives. */
struct rule_part {
    struct origin origin;
    unsigned fields;
    struct list allow, always_allow; /* its own entries: struct known_tag */
};

/* Tags in the order written, and a sorted copy to search. */
struct tag_set {
    struct list tags;
    void **sorted;
};

enum setting { SETTING_UNSET, SETTING_FALSE, SETTING_TRUE };

/* One channel of one file's `requires`, `excludes` or `hold_while`. */
struct condition {
    int channel; /* the other one */
    struct tag_set tags;
    bool excludes;
    struct origin origin; /* of the rule's key, or of `hold_while` */
};

/* One entry of `sets`. */
struct follow_up {
    int channel;
    const struct known_tag *to;
    struct origin origin; /* of the rule's key */
};

struct timeout {
    int64_t after_us; /* above zero */
    const struct known_tag *go;
    struct origin origin; /* of the rule's key */
};

enum stack_rule { STACK_UNSET, STACK_PUSH, STACK_CLEAR };

/* The targets of `sets` and `go` are as they were named; rules_landing says where they lead. */
struct rule {
    struct known_tag *tag;
    bool branch; /* keyed `tag.*`; `*` is the branch rule of the channel's root */
    struct tag_set allow, deny, always_allow;
    enum setting revert, terminal, closed;
    enum stack_rule stack;
    struct known_tag *default_state; /* strictly below `tag` */
    struct list conditions;          /* struct condition */
    struct list sets;                /* struct follow_up, as written */
    struct timeout *timeout;         /* or NULL */
    bool has_error_code;
    int64_t error_code;
    slice description;
    struct list parts; /* struct rule_part, by file name */
};

/* A tag that the configuration spells, or a parent of one. */
struct known_tag {
    slice name;
    struct known_tag *parent;
    struct known_tag *child, *sibling; /* once sealed, the first child and the parent's next */
    struct known_tag *redirect;        /* once sealed, the end of the chain */
    struct rule *rule, *branch_rule;
    struct origin origin; /* where it first appears */
    uint32_t index;       /* in rules.tags */
    int channel;          /* whose root it is strictly below, or -1 */
    bool declared;
    bool listed; /* declared in its own right, not only as a parent */
};

struct channel_rules {
    struct known_tag *root, *initial; /* once sealed, `initial` is where its defaults lead */
    bool strict;
    struct list holds;  /* struct condition, of `hold_while` */
    unsigned fields;    /* once sealed, the enum rule_field of all its rules */
    unsigned watched;   /* once sealed, a bit for each channel that its rules' conditions name */
    struct list states; /* declared states: struct known_tag */
    struct list rules;
    struct table by_short_name; /* once sealed, the declared states as games usually name them */
};

struct rules {
    struct arena arena; /* arena.failed tells of any failed allocation */
    struct table index;
    struct list tags;
    struct name roots[CHANNEL_COUNT];
    struct channel_rules channels[CHANNEL_COUNT];
    /* Once sealed, so that rules which use none of this pay nothing for it. */
    unsigned fields;
    unsigned timed; /* a bit for each channel with a timeout */
    bool has_holds, lacks_redirects;
};

/* Building, in this order: rules_init; set `roots`; rules_plant_roots; tags and rules; rules_seal. */
void rules_init(struct rules *rules);
void rules_plant_roots(struct rules *rules);
/* Finds or adds a well-formed full tag. The first spelling stays. NULL if memory ran out. */
struct known_tag *rules_intern(struct rules *rules, slice tag, struct origin origin);
/* Declares the tag and its parents. */
void rules_declare(struct rules *rules, struct known_tag *tag);
/* Finds or adds the merged rule of a key. NULL if memory ran out. */
struct rule *rules_rule_for(struct rules *rules, int channel, struct known_tag *tag, bool branch);
void rules_seal(struct rules *rules);
void rules_free(struct rules *rules);

const struct known_tag *rules_find(const struct rules *rules, slice tag);

/* The tag itself if it is known, else its nearest known parent, else NULL. */
const struct known_tag *rules_find_nearest(const struct rules *rules, slice tag);

/* Where a set that is aimed at the tag ends up, by its `default` and theirs. */
static inline struct known_tag *rules_landing(const struct known_tag *tag) {
    while (tag->rule && tag->rule->default_state) tag = tag->rule->default_state;
    return (struct known_tag *)tag;
}

/* A stored tag under today's name. */
slice rules_redirect(const struct rules *rules, slice tag);

/* The configuration's spelling of a tag, or the tag as given. */
slice rules_spell(const struct rules *rules, slice tag);

slice rules_short(const struct rules *rules, int channel, slice tag);

/* As one would type it: short, unless that would be taken for a full tag. */
slice rules_typed(const struct rules *rules, int channel, slice tag);

#define RULE_KEY_SIZE (LIMIT_NAME + 3)

/* Writes the rule's full key, with ".*" for a branch. As a state, the key has the policy of the rule's
 * states. */
slice rule_key(const struct rule *rule, char key[RULE_KEY_SIZE]);

static inline bool rule_serves(const struct rule *rule, slice state) {
    return rule->branch ? tag_is_below(state, rule->tag->name) : slice_equal_fold(state, rule->tag->name);
}

/* The first file's rule that allows the entry. */
struct origin rule_origin_of_entry(const struct rule *rule, const struct known_tag *entry);

/* Whether the tag or one of its parents is in the set. */
bool tag_set_covers(const struct tag_set *set, const struct known_tag *tag);

#endif
