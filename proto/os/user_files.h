/* Where this system keeps a user's own files, and how its user makes one. */
#ifndef PROTO_OS_USER_FILES_H
#define PROTO_OS_USER_FILES_H

#include "proto/base/fault.h"

/* The daemon's database when none is named. */
int user_files_format_database(char *path, size_t size, struct fault *fault);

/* A command for this system's usual shell, which prints a new token. */
extern const char user_files_token_command[];

#endif
