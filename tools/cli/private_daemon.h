/* A gameflowd of one's own, in a temporary folder. */
#ifndef CLI_PRIVATE_DAEMON_H
#define CLI_PRIVATE_DAEMON_H

#include "proto/os/address.h"
#include "tools/cli/child.h"
#include "tools/cli/config_copy.h"

#define ROOM_BELOW_TMPDIR 43 /* for our folder and its socket, whose path is short */
#define LONGEST_TMPDIR (ADDRESS_PATH_MAX - ROOM_BELOW_TMPDIR)
#define PRIVATE_PATH_BYTES (LONGEST_TMPDIR + 48)

struct private_daemon {
    char folder[LONGEST_TMPDIR + 32];
    char socket[PRIVATE_PATH_BYTES], db[PRIVATE_PATH_BYTES], log[PRIVATE_PATH_BYTES],
        config[PRIVATE_PATH_BYTES];
    struct config_copy config_copy; /* if the configuration is one file */
    struct child child;
    bool is_started, is_up;
};

/* `config` is a folder, a file or NULL. Returns whether the daemon serves; either way, stop it. Exits if the
 * folder cannot be made. */
bool private_daemon_start(struct private_daemon *daemon, const char *config);

/* Returns the daemon's exit status, and shows its log unless that is 0. The database stays. */
int private_daemon_stop(struct private_daemon *daemon);

/* Removes the folder of one that has stopped. */
void private_daemon_remove(const struct private_daemon *daemon);

#endif
