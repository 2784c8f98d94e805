/* How this system spells a path. Nothing here looks at the disk. */
#ifndef PROTO_OS_PATH_SYNTAX_H
#define PROTO_OS_PATH_SYNTAX_H

#include <stdbool.h>

bool path_starts_at_root(const char *path);

/* What follows the last separator, within `path`. */
const char *path_last_part(const char *path);

#endif
