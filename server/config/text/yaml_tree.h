/* Parses YAML into nodes through libyaml's event API, which lets us refuse repeated keys, deep nesting
 * and runaway aliases before they cost anything. */
#ifndef CONFIG_YAML_TREE_H
#define CONFIG_YAML_TREE_H

#include "server/config/text/yaml_alias.h"

/* Adds the root of each document to `documents`. False after a syntax error. `text` is decoded text and may
 * be altered; `file` must outlive the nodes. The files of a configuration share one `aliases`. */
bool yaml_tree_parse(const char *file, struct buffer *text, struct arena *arena, struct list *documents,
                     struct alias_use *aliases, struct diagnostics *diagnostics);

#endif
