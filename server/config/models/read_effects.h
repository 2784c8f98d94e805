/* Reads the fields of a rule that go beyond lists of moves: those that close, redirect, link channels,
 * remember and wait. */
#ifndef CONFIG_READ_EFFECTS_H
#define CONFIG_READ_EFFECTS_H

#include "server/config/models/read_tags.h"

/* `fields` is by rule_keys, and `part` is the rule's latest. The rule has no tag if its key was refused. */
void read_effects(const struct channel_reader *reader, const struct node *const *fields, struct rule *rule,
                  struct rule_part *part);

void read_hold_while(const struct channel_reader *reader, const struct node *mapping);

#endif
