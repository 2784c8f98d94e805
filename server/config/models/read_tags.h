/* Reads the places that name a channel or its tags, once the roots are known. */
#ifndef CONFIG_READ_TAGS_H
#define CONFIG_READ_TAGS_H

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

/* Adds one entry, or a list of them. Returns whether there were any. */
bool read_entries(const struct channel_reader *reader, const struct node *list, struct list *tags);

/* Declares a state in its own right, under its new name if it has one. It may be NULL. */
void declare_listed(struct rules *rules, struct known_tag *tag);

/* The channel that a mapping's key names, or NO_CHANNEL after an error. `seen` finds repeats in the mapping.
 */
int read_channel_key(const struct node *key, const struct node *seen[CHANNEL_COUNT],
                     struct diagnostics *diagnostics);

#endif
