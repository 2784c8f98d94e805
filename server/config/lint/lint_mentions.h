/* Judges each place where the channels name a tag, once all that they declare is known. */
#ifndef CONFIG_LINT_MENTIONS_H
#define CONFIG_LINT_MENTIONS_H

#include "server/config/text/node.h"

enum mention_role {
    MENTION_STATE, /* in `states` */
    MENTION_KEY,   /* of a rule */
    MENTION_INITIAL,
    MENTION_TARGET,   /* of `default`, `sets` or `go` */
    MENTION_ENTRY,    /* of `allow`, `always_allow`, `deny` or a condition */
    MENTION_OLD_NAME, /* of a redirect */
    MENTION_NEW_NAME
};

struct mention {
    const struct node *node;
    const struct known_tag *tag; /* as written, before any redirect */
    enum mention_role role;
    int channel;
    const struct known_tag *owner; /* of the rule that it stands in, or NULL */
    int owner_channel;
};

/* `mentions` is an array of struct mention, and `rules` is sealed. */
void lint_mentions(const struct rules *rules, const struct buffer *mentions, struct diagnostics *diagnostics);

/* Warns of a value or key that has slipped into or out of a rule. `fields` is by rule_keys. */
void lint_rule_layout(const struct node *body, const struct node *const *fields,
                      struct diagnostics *diagnostics);

#endif
