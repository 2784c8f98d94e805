/* libgameflow-host: the daemon's own loop, on a thread of your game. No frame waits for the disk, edited
 * rules reload live, and tools can attach. It contains libgameflow and libgameflow-embed, so link it in their
 * place: pkg-config --cflags --libs gameflow-host.
 *
 *     gf_client *flow;
 *     gf_host_options host = {.config_dir = "rules", .db = "history.db", .listen = GF_LISTEN_DEFAULT};
 *     if (gf_open_hosted(&(gf_options){.new_run = true}, &host, &flow) != GF_OK) return 1;
 */
#ifndef GAMEFLOW_HOST_H
#define GAMEFLOW_HOST_H

#include "gameflow_embed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For `listen`: where tools look if they are given no address. */
#define GF_LISTEN_DEFAULT "default"

/* A relative path is taken from the working directory at the time of opening. */
typedef struct gf_host_options {
    /* The configuration: a folder, files in memory, or both. With neither, the stored one, if any. The folder
     * is applied again on each save, and a bad save leaves the old rules in force. */
    const char *config_dir;
    const gf_config_file *config_files;
    size_t config_file_count;
    /* A SQLite file for the history, with the care that gf_embed_options asks for. Its folders are made.
     * Default: memory. */
    const char *db;
    /* How many events to keep of each instance. Default: 100,000 in memory, and all in a file. */
    int64_t retain_events;
    /* Each receives what the daemon would log: on your thread, in any call that opens, polls, waits, blocks
     * or closes. It must not call the client. Up to 256 KiB of lines wait, and a line counts any dropped. */
    void (*log)(const char *message, void *user);
    void (*on_log)(gf_log_level level, const char *message, void *user);
    void *user;
    bool sync_full; /* also survive power loss, at the cost of a disk sync for each commit */
    bool read_only; /* open a recording or a daemon's database as it is now, and never change it */
    /* Where the CLI, the inspector and other processes may attach, up to 64 at once, as to a daemon: a socket
     * path, GF_LISTEN_DEFAULT, or tcp://host:port. With NULL or "", nothing listens. */
    const char *listen;
    /* For TCP, which needs at least one: full access, and read-only access. There is no TLS. */
    const char *token, *read_token;
    /* Deletes an instance, with its history, that has been unused and unchanged so long. Default: never. */
    int expire_instances_seconds;
} gf_host_options;

GF_API gf_result gf_open_hosted_sized(const gf_options *options, size_t options_size,
                                      const gf_host_options *host, size_t host_size, gf_client **client);

/* Like gf_open; `address`, `token` and `connect_later` do not apply. Blocks until the host is up. Fails with
 * GF_ERR_CONFIG, GF_ERR_STORAGE or GF_ERR_LISTEN, and options->error says why.
 *
 * The client is an ordinary one, and all its work with the disk is done on the host's thread, on which none
 * of your code runs and none of your signals is handled. Timeouts fire there, whether you poll or not.
 * gf_close waits until all that was sent is committed, disconnects the tools, and joins the thread. A forked
 * child has no such thread: it may close the client, and do nothing else with it. */
static inline gf_result gf_open_hosted(const gf_options *options, const gf_host_options *host,
                                       gf_client **client) {
    return gf_open_hosted_sized(options, sizeof *options, host, sizeof *host, client);
}

#ifdef __cplusplus
}
#endif

#endif
