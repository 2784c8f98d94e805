/* Applies the --config folder, and again whenever it is saved. It follows the path, not the folder that was
 * first there. */
#ifndef HOST_RELOAD_H
#define HOST_RELOAD_H

#include "server/host/folder_watch.h"
#include "server/service/service.h"
#include <uv.h>

struct reload {
    struct service *service;
    const char *folder;
    char *absolute; /* owns `folder`, if that was given as a relative path */
    struct folder_watch watch;
    uv_timer_t settle;
    uv_timer_t patrol; /* runs only while the folder cannot be watched */
    uv_poll_t mounts;
    int mounts_fd;
    uint64_t unsettled_since_ms; /* 0 if no change is waiting */
    struct buffer last_read;     /* what was last applied or refused */
    bool has_applied, was_refused;
};

/* `folder` may be NULL. */
void reload_init(struct reload *reload, uv_loop_t *loop, struct service *service, const char *folder);

/* Reads the folder, watches all of it, and applies it. The log says what came of it. */
enum apply_status reload_now(struct reload *reload);

void reload_close(struct reload *reload);

#endif
