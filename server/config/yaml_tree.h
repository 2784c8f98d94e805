/* Parses YAML into nodes through libyaml's event API, which lets us refuse aliases, repeated keys and deep
 * nesting before they cost anything. */
#ifndef CONFIG_YAML_TREE_H
#define CONFIG_YAML_TREE_H

#include "server/config/node.h"

/* Adds the root of each document to `documents`. False after a syntax error. `text` is decoded text and may
 * be altered; `file` must outlive the nodes. */
bool yaml_tree_parse(const char *file, struct buffer *text, struct arena *arena, struct list *documents,
                     struct diagnostics *diagnostics);

#endif
