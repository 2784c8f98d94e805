/* Tells when something in a set of folders was saved, made, moved or removed.
 *
 * This uses inotify itself, as libuv's watcher also reports each write: with the database in or beside the
 * config folder, every commit would then wake the loop. */
#ifndef DAEMON_FOLDER_WATCH_H
#define DAEMON_FOLDER_WATCH_H

#include <stdbool.h>
#include <uv.h>

struct folder_watch {
    void (*on_change)(void *context);
    void *context;
    uv_poll_t poll;
    int fd, parent;
    char name[256]; /* in the parent, the one entry that matters */
};

/* Also watches `folder`'s parent, so that the folder itself may be removed and made again, as a change of
 * branch does. Failures are logged. */
void folder_watch_start(struct folder_watch *watch, uv_loop_t *loop, const char *folder,
                        void (*on_change)(void *), void *context);

/* For folder_watcher.watch. Adding a folder again does no harm. */
void folder_watch_add(const char *path, void *watch);

void folder_watch_close(struct folder_watch *watch);

#endif
