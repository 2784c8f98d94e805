/* Tells when what a path leads to may have changed: something in its folders was saved, made, moved or
 * removed, or the same befell a folder or link on the way there.
 *
 * This uses inotify itself, as libuv's watcher also reports each write: with the database in or beside the
 * config folder, every commit would then wake the loop. */
#ifndef HOST_FOLDER_WATCH_H
#define HOST_FOLDER_WATCH_H

#include "proto/base/buffer.h"
#include <uv.h>

struct folder_watch {
    void (*on_change)(void *context);
    void *context;
    int error; /* an errno if a change may go untold, since the last folder_watch_renew; else 0 */

    uv_loop_t *loop;
    uv_poll_t poll;
    int fd;
    struct buffer interests, texts;
};

void folder_watch_init(struct folder_watch *watch, uv_loop_t *loop, void (*on_change)(void *), void *context);

/* Forgets all that was watched, and what was yet to be told. Then watches the way to `path`, as far as it
 * exists. Read the folder after this, so that no change falls between the two. */
void folder_watch_renew(struct folder_watch *watch, const char *path);

/* For folder_watcher.watch: watches a folder's entries, and the way that each link among them leads. */
void folder_watch_add(const char *path, void *watch);

void folder_watch_close(struct folder_watch *watch);

#endif
