/* Slips of typing and pasting that show in one tag or name alone, whatever else the configuration holds. */
#ifndef CONFIG_SPELLING_H
#define CONFIG_SPELLING_H

#include "server/config/text/node.h"

/* Ends each warning that quotes would silence. */
#define SPELLING_IF_MEANT " If it is meant as typed, put it in quotes."

/* Each warns of the first slip that it finds in a scalar, and returns whether there was one. */
bool spelling_check_name(const struct node *node, struct diagnostics *diagnostics);
bool spelling_check_tag(const struct node *node, struct diagnostics *diagnostics);

/* For a value in a mapping whose keys are free: `key:value`, which is all key. */
bool spelling_check_entry(const struct node *value, struct diagnostics *diagnostics);

/* For a word such as `null`, `none` or `true`, where the caller knows that nothing has that name. */
bool spelling_check_keyword(const struct node *node, struct diagnostics *diagnostics);

/* For an item of a list that may hold any text: only what no prose has. */
void spelling_check_item(const struct node *node, struct diagnostics *diagnostics);

/* Takes the next word off `rest`. Words are parted by what people type between the items of a list. Empty at
 * the end. */
slice spelling_next_word(slice *rest);

/* Whether several of the words are shaped like whole tags: with a dot, or in CamelCase. */
bool spelling_has_several_tags(slice text);

/* Warns that a list's items have run together. */
void spelling_report_joined(const struct node *node, struct diagnostics *diagnostics);

#endif
