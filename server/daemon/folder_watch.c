#include "server/daemon/folder_watch.h"

#include "server/daemon/log.h"
#include <libgen.h>
#include <sys/inotify.h>
#include <unistd.h>

#define CHANGES (IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR)

static bool matters(const struct folder_watch *watch, const struct inotify_event *event) {
    slice name = slice_of(event->len ? event->name : "");
    if (event->mask & IN_Q_OVERFLOW) return true;
    if (event->wd == watch->parent) return slice_is(name, watch->name);
    /* Editors' swap files start with one dot. Kubernetes swaps a whole folder through the link "..data". */
    if (!name.len || (name.ptr[0] == '.' && name.ptr[1] != '.')) return false;
    return config_file_format(name) || (event->mask & (IN_ISDIR | IN_MOVED_TO)) ||
           !memchr(name.ptr, '.', name.len);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct folder_watch *watch = poll->data;
    _Alignas(struct inotify_event) char bytes[8192];
    ssize_t count = read(watch->fd, bytes, sizeof bytes);
    bool changed = false;
    for (size_t at = 0; count > 0 && at < (size_t)count;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        changed |= matters(watch, event);
        at += sizeof *event + event->len;
    }
    if (changed) watch->on_change(watch->context);
}

static void warn(const char *path) {
    log_line(LOG_WARNING, "Cannot watch %s (%s). After a save there, send SIGHUP.", path, strerror(errno));
}

void folder_watch_add(const char *path, void *context) {
    struct folder_watch *watch = context;
    if (watch->fd < 0) return;
    int id = inotify_add_watch(watch->fd, path, CHANGES);
    if (id < 0)
        warn(path);
    else if (id == watch->parent)
        watch->parent = -1; /* a link leads there, so all of it matters */
}

void folder_watch_start(struct folder_watch *watch, uv_loop_t *loop, const char *folder,
                        void (*on_change)(void *), void *context) {
    *watch = (struct folder_watch){on_change, context, .fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
                                   .parent = -1};
    if (watch->fd < 0) {
        warn(folder);
        return;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s", folder);
    snprintf(watch->name, sizeof watch->name, "%s", basename(path));
    watch->parent = inotify_add_watch(watch->fd, dirname(path), CHANGES);
    uv_poll_init(loop, &watch->poll, watch->fd);
    watch->poll.data = watch;
    uv_poll_start(&watch->poll, UV_READABLE, on_readable);
}

void folder_watch_close(struct folder_watch *watch) {
    if (watch->fd < 0) return;
    uv_close((uv_handle_t *)&watch->poll, NULL);
    close(watch->fd);
}
