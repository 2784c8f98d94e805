/* Where a daemon listens: a socket path, or tcp://host:port. On Windows a path stands for a named pipe. */
#ifndef PROTO_OS_ADDRESS_H
#define PROTO_OS_ADDRESS_H

#include "proto/base/fault.h"

#define ADDRESS_PATH_MAX 255

/* What this system allows, which is no more than that. */
extern const int address_longest_path;

struct address {
    bool tcp;
    bool is_default;
    char path[ADDRESS_PATH_MAX + 1];
    char host[256], port[6];
};

/* NULL or "" is the user's default socket. */
int address_parse(const char *text, struct address *address, struct fault *fault);

/* The user's default socket. Returns its length, as snprintf does. */
int address_format_default(char path[ADDRESS_PATH_MAX + 1]);

/* HOST:PORT or [IPv6]:PORT, with or without "tcp://". */
int address_parse_tcp(const char *text, struct address *address, struct fault *fault);

#endif
