/* Tells when what a path leads to may have changed: something in its folders was saved, made, moved or
 * removed, or the same befell a folder or link on the way there.
 *
 * libuv's watcher will not do, as it also reports each write: with the database in or beside the config
 * folder, every commit would then wake the loop. */
#ifndef PROTO_OS_FOLDER_WATCH_H
#define PROTO_OS_FOLDER_WATCH_H

#include "proto/os/handle.h"

struct folder_watch;

struct folder_watch_options {
    /* Each judges the last part of a path. Nothing hidden counts; folders and links otherwise do. */
    bool (*is_hidden)(const char *name);
    bool (*file_matters)(const char *name);
    /* Called only from within the functions below. */
    void (*on_change)(void *context);
    void *context;
};

/* NULL if memory ran out. */
struct folder_watch *folder_watch_new(const struct folder_watch_options *options);
void folder_watch_free(struct folder_watch *watch);

/* Forgets all that was watched, and what was yet to be told. Then watches the way to `path`, as far as it
 * exists. Read the folder after this, so that no change falls between the two. */
void folder_watch_renew(struct folder_watch *watch, const char *path);

/* Watches a folder's entries, and the way that each link among them leads. */
void folder_watch_add(struct folder_watch *watch, const char *path);

/* Why a change may go untold since the last renewal, in a few words; or NULL. */
const char *folder_watch_problem(const struct folder_watch *watch);

/* Call folder_watch_read when this is ready. It is closed until a renewal opens it, and then stays. */
os_handle folder_watch_handle(const struct folder_watch *watch);
void folder_watch_read(struct folder_watch *watch);

/* A watch says nothing when a drive is mounted on its path. This has urgent input after any mount. It is the
 * caller's to close, and is closed if the system has no such thing. */
os_handle folder_watch_open_mounts(void);

#endif
