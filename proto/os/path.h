/* What a path's text means on this system. A "/" joins two parts on all of them. */
#ifndef PROTO_OS_PATH_H
#define PROTO_OS_PATH_H

#include "proto/base/buffer.h"
#include "proto/os/error.h"

bool path_is_absolute(slice path);

/* Whether a relative path with "/" between its parts, as another system may have made it, names just such a
 * file here: not a drive, a device or a stream, and with no other separator in it. */
bool path_is_portable(slice path);

/* What follows the last separator, within `path`. */
const char *path_last_part(const char *path);

/* Adds the absolute path with no links in it, or the path as it is if it leads nowhere. */
void path_add_resolved(struct buffer *out, const char *path);

/* Adds the path as it is seen from the working directory's name, with the links that the user came through.
 * It stays as it is if that name is of no use, as when we may not pass through the folders above. */
void path_add_anchored(struct buffer *out, const char *path);

/* Adds the path, after the working directory if it is relative. It asks nothing of a disk. */
os_error path_add_absolute(struct buffer *out, const char *path);

/* The folder for this user's temporary files. */
const char *path_of_temporary_folder(void);

#endif
