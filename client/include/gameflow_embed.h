/* libgameflow-embed: the same client on the same service, inside your process, with no daemon, socket or
 * thread. It contains libgameflow, so link it in that one's place: pkg-config --cflags --libs gameflow-embed.
 */
#ifndef GAMEFLOW_EMBED_H
#define GAMEFLOW_EMBED_H

#include "gameflow.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For opening many recordings: it keeps the configuration of the last, so that the next need not load the
 * same one again. The cache and all clients that were opened with it belong to one thread at a time. Free it
 * with gf_config_cache_free, before or after they are closed. NULL if memory ran out. */
typedef struct gf_config_cache gf_config_cache;
GF_API gf_config_cache *gf_config_cache_new(void);
GF_API void gf_config_cache_free(gf_config_cache *cache);

typedef enum gf_log_level {
    GF_LOG_INFO,
    GF_LOG_WARNING, /* a likely mistake, as in the configuration */
    GF_LOG_ERROR    /* something failed: a configuration was not applied, or changes cannot be stored */
} gf_log_level;

typedef struct gf_embed_options {
    /* The configuration: a folder, read once, or files in memory. With neither, the stored one, if any. */
    const char *config_dir;
    const gf_config_file *config_files;
    size_t config_file_count;
    /* A SQLite file for the history, which one client at a time may write. Default: memory.
     *
     * To copy it, as for a cloud save, use gf_backup. Opening and closing the file yourself drops SQLite's
     * locks, and another program may then delete its log. Writes then fail with GF_ERR_STORAGE until you open
     * a new client, as they do if the file is removed or moved; what succeeded before is saved.
     *
     * A forked child may close the client, and cannot write to the file while its parent lives. */
    const char *db;
    /* How many events to keep. Default: 100,000 in memory, and all in a file. */
    int64_t retain_events;
    /* Receives what the daemon would log, during any call on the client. It must not call the client. */
    void (*log)(const char *message, void *user);
    void *user;
    bool sync_full; /* also survive power loss, at the cost of a disk sync for each commit */
    bool read_only; /* open a recording or a daemon's database as it is now, and never change it */
    /* In place of `db`: a new or empty file that the method `import` is to fill, and that is a recording once
     * the client is closed. No one else may open it until then. The client is opened with `no_instance`. */
    const char *draft;
    /* Like `log`, with each line's level. */
    void (*on_log)(gf_log_level level, const char *message, void *user);
    gf_config_cache *config_cache; /* or NULL */
    /* The `draft` holds a recording already, which `import` is to add to. A failure or a kill may leave it
     * damaged, so give a copy. */
    bool draft_goes_on;
} gf_embed_options;

GF_API gf_result gf_open_embedded_sized(const gf_options *options, size_t options_size,
                                        const gf_embed_options *embed, size_t embed_size, gf_client **client);

/* Like gf_open; `address`, `token` and `connect_later` do not apply, and gf_fd is -1. The service works on
 * your thread: blocking calls commit before they return, and async writes share one commit in the next
 * gf_poll. So with a file, gf_poll writes to the disk, and now and then waits some milliseconds for it to
 * sync. If no frame may do that, use gameflow_host.h. Fails with GF_ERR_CONFIG or GF_ERR_STORAGE, and
 * options->error says why.
 *
 * Timeouts fire in gf_poll, or in a call that waits or blocks if that comes first; with read_only, never.
 * gf_next_poll_ms tells when the next is due, and gf_wait wakes for it. With none to come, a gf_wait that has
 * no limit returns GF_ERR_TIMEOUT. */
static inline gf_result gf_open_embedded(const gf_options *options, const gf_embed_options *embed,
                                         gf_client **client) {
    return gf_open_embedded_sized(options, sizeof *options, embed, sizeof *embed, client);
}

/* What gf_restore_backup set aside. It never grows. */
typedef struct gf_restore_report {
    char kept[4128]; /* the new name of what was replaced, with its "-wal" beside it; "" if nothing was */
    bool has_file;   /* false if there was only a log */
} gf_restore_report;

/* Checks every page of the backup, puts a copy in the database's place, and keeps what was there. Fails with
 * GF_ERR_STORAGE, and leaves `db` untouched, if the backup is not sound or `db` is in use. */
GF_API gf_result gf_restore_backup(const char *backup, const char *db, gf_restore_report *report,
                                   gf_error *error);

#ifdef __cplusplus
}
#endif

#endif
