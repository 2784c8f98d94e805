/* Finds files that are stray copies of others, by name and by content. A copy is merged like any file, so
 * what was removed from the original stays in force. */
#ifndef CONFIG_COPIES_H
#define CONFIG_COPIES_H

#include "server/config/files.h"
#include "server/config/text/node.h"

/* What one file says. */
struct file_content {
    struct list documents; /* struct node, of a YAML file */
    struct list rows;      /* struct unreal_row, of an .ini file */
};

/* `contents` has an item for each of the files. */
void copies_warn(const struct config_files *files, const struct file_content *contents,
                 struct diagnostics *diagnostics);

#endif
