/* Reads an access token from a file. */
#ifndef PROTO_OS_TOKEN_FILE_H
#define PROTO_OS_TOKEN_FILE_H

#include "proto/base/fault.h"

#define TOKEN_MAX 1024

/* Drops a byte-order mark, and the space and line ends around the token. No message ever quotes it. */
int token_file_read(const char *path, char token[TOKEN_MAX + 1], struct fault *fault);

#endif
