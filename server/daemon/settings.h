/* gameflowd's command line. */
#ifndef DAEMON_SETTINGS_H
#define DAEMON_SETTINGS_H

#include "proto/os/address.h"
#include "proto/os/token_file.h"

struct settings {
    struct address socket, listen; /* listen.tcp tells whether to */
    const char *db, *config;
    bool sync_full;
    int64_t retain_events, retain_us, expire_us;
    char token[TOKEN_MAX + 1], read_token[TOKEN_MAX + 1];
    char default_db[4096];
};

/* Returns 0 to go on, 1 after answering --help or --version, or -1. */
int settings_parse(int argc, char **argv, struct settings *settings, struct fault *fault);

#endif
