/* The names that file managers, sync tools, merge tools and people give to a copy of a file or folder. */
#ifndef CONFIG_COPY_NAMES_H
#define CONFIG_COPY_NAMES_H

#include "proto/base/slice.h"

/* Whether a path has a mark that only a sync or merge tool makes, and so needs no original beside it. */
bool copy_name_is_conflict(const char *path);

/* Whether the text that one name adds to another, such as " - Copy (2)", says that it is a copy. */
bool copy_name_is_mark(slice added);

#endif
