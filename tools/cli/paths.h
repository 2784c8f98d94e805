/* Paths that the user gave, and what is at them. Links are followed. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "proto/base/buffer.h"

#define PATH_BYTES 4096

enum path_kind { PATH_FILE, PATH_FOLDER, PATH_OTHER };

/* An enum path_kind, or a libuv error, which is negative. */
int path_kind(const char *path);

bool path_exists(const char *path);

/* Whether both exist and are one file. */
bool paths_are_one_file(const char *first, const char *second);

/* Adds a folder and a name below it, whose parts have "/" between them. Backslashes join them all if the user
 * wrote the folder so. */
void path_add_joined(struct buffer *out, const char *folder, slice name);

/* Exits if the current folder is unknown. It lasts until the next call. */
const char *path_from_root(const char *path);

#endif
