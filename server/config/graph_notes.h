/* The words of a drawing, before they are escaped: what a rule says that no arrow shows. */
#ifndef CONFIG_GRAPH_NOTES_H
#define CONFIG_GRAPH_NOTES_H

#include "proto/base/buffer.h"
#include "server/flow/rules.h"

/* Each adds lines, with '\n' before every one. */

/* Whose default the state is, and its own rule's notes. `setters` has a bit for each channel that sets it. */
void graph_notes_of_state(const struct rules *rules, const struct known_tag *state, unsigned setters,
                          struct buffer *out);

/* Those of the tag's `.*` key, and at a channel's root its `hold_while`. */
void graph_notes_of_branch(const struct rules *rules, int channel, const struct known_tag *branch,
                           struct buffer *out);

#endif
