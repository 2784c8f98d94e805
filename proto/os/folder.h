/* Listing, walking and making folders. */
#ifndef PROTO_OS_FOLDER_H
#define PROTO_OS_FOLDER_H

#include "proto/base/fault.h"
#include "proto/base/walk.h"
#include "proto/os/error.h"

/* Adds the names in a folder, in byte order and without "." and "..", each with its NUL. */
os_error folder_list(const char *path, struct buffer *names);

/* The walker of the system's folders. */
bool folder_walk(const char *top, const struct walk_visitor *visitor);

enum folder_privacy { FOLDER_FOR_OWNER, FOLDER_AS_USUAL };

/* Makes those of the folders above a path that are missing. */
int folder_make_parents(const char *path, enum folder_privacy privacy, struct fault *fault);

#endif
