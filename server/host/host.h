/* The service on an event loop of its own, with its listeners, timers and config folder.
 *
 * It is fit to be a guest in another program. It has no global state, prints nothing, and leaves the
 * process's signal handlers, umask, limits and environment alone. The signals that its own work can raise are
 * blocked on the calling thread during open, run and close, and never delivered. Long reads and syncs each
 * get a thread, which has ended by the time that it is closed.
 *
 * Open, run and close may each be on any thread, one after the other. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "proto/os/address.h"
#include "server/service/service.h"

struct host;
struct inlet;

/* Zero is each one's default, and what they point to is copied unless it says otherwise. The working
 * directory must stay as it is if the folder or the socket is a relative path. */
struct host_options {
    const char *db; /* NULL keeps all in memory */
    bool sync_full, read_only;
    int64_t retain_events, retain_us, expire_us;
    /* The folder is applied at once and on each save, with the files. With neither, the stored rules stay. */
    const char *config_folder;
    const struct config_files *config_files; /* it must last until host_close */
    bool has_inlet;                          /* for a game in this process */
    const struct address *socket, *tcp;      /* where to listen */
    const char *token, *read_token;          /* for TCP */
    size_t most_connections;                 /* at most LIMIT_CONNECTIONS, which is the default */
    /* Called from within open, run and close, on their thread. Messages are safe to print. */
    void (*log)(enum log_level level, const char *message, void *context);
    void *log_context;
    const char *nothing_to_reload; /* logged for a reload with no folder; it must last until host_close */
};

enum host_status { HOST_OPEN, HOST_CANNOT_START, HOST_CANNOT_LISTEN, HOST_BAD_CONFIG };

/* Opens the database, applies the folder and listens; clients are answered once it runs. On failure it holds
 * nothing and gives NULL. A configuration's errors go to the log. */
enum host_status host_open(const struct host_options *options, struct host **host, struct fault *fault);

/* NULL unless it was asked for. It lasts until host_close. */
struct inlet *host_inlet(struct host *host);

/* Serves until it is asked to stop, or only for one turn if it has been already. The inlet must have been
 * disconnected by then, and is first served to its end. Call it once. */
void host_run(struct host *host);

/* Both are safe on any thread and in a signal handler, and do not wait. They must have returned before
 * host_close is called. */
void host_ask_to_stop(struct host *host);
void host_ask_to_reload(struct host *host);

/* Commits what it has read, ends the connections and frees all. It must not be running. NULL is no host. */
void host_close(struct host *host);

#endif
