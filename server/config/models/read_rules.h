/* Reads one channel's rules. */
#ifndef CONFIG_READ_RULES_H
#define CONFIG_READ_RULES_H

#include "server/config/models/read_tags.h"

/* Rules are read in two passes, so that a state's spelling comes from where it is declared. `merged` collects
 * the rule for each entry, or NULL, in the first and hands them back in the second. */
void read_rule_keys(const struct channel_reader *reader, const struct node *mapping, struct list *merged);
void read_rule_bodies(const struct channel_reader *reader, const struct node *mapping, void ***merged);

#endif
