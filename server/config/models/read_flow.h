/* Builds the flow model from the `channels` mappings and the Unreal rows of all files. */
#ifndef CONFIG_READ_FLOW_H
#define CONFIG_READ_FLOW_H

#include "server/config/text/node.h"

/* `mappings` holds struct node, `rows` struct unreal_row, both in the files' order. */
void read_flow(const struct list *mappings, const struct list *rows, struct rules *rules,
               struct diagnostics *diagnostics);

#endif
