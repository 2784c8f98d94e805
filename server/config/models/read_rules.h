/* Reads one channel's tags and rules, once the roots are known. */
#ifndef CONFIG_READ_RULES_H
#define CONFIG_READ_RULES_H

#include "server/config/lint/lint_mentions.h"

struct channel_reader {
    struct rules *rules;
    struct diagnostics *diagnostics;
    int channel;
    struct buffer *mentions; /* struct mention */
};

enum tag_use {
    USE_STATE,   /* strictly below the channel's root */
    USE_BRANCH,  /* or the root itself */
    USE_OLD_NAME /* anywhere but in another channel */
};

/* False, with an error, unless the node is a tag fit for that use. */
bool read_full_tag(const struct channel_reader *reader, const struct node *node, enum tag_use use,
                   struct name *tag);

/* Makes known the tag that the node spells, and notes the mention. NULL if memory ran out. */
struct known_tag *read_mention(const struct channel_reader *reader, const struct node *node,
                               const struct name *tag, enum mention_role role);

/* Both of those, for a state or an entry, and redirected; NULL after an error. */
struct known_tag *read_known_tag(const struct channel_reader *reader, const struct node *node,
                                 enum mention_role role);

/* Rules are read in two passes, so that a state's spelling comes from where it is declared. `merged` collects
 * the rule for each entry, or NULL, in the first and hands them back in the second. */
void read_rule_keys(const struct channel_reader *reader, const struct node *mapping, struct list *merged);
void read_rule_bodies(const struct channel_reader *reader, const struct node *mapping, void ***merged);

#endif
