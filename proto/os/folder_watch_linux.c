#include "proto/os/folder_watch.h"

#include "proto/base/buffer.h"
#include "proto/os/descriptor_posix.h"
#include "proto/os/path.h"
#include "proto/os/way_posix.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define ITSELF (IN_MOVE_SELF | IN_DELETE_SELF)
#define ENTRY_CHANGES (IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE)

enum interest_kind { ABOUT_ITSELF, ABOUT_ONE_ENTRY, ABOUT_ALL_ENTRIES };

/* One watch may serve several. */
struct interest {
    int watch_id;
    enum interest_kind kind;
    size_t text; /* where in `texts` the one entry's name is, or the folder's path */
};

struct folder_watch {
    struct folder_watch_options options;
    int fd;    /* inotify's, or -1 */
    int error; /* an errno if a change may go untold */
    struct buffer interests, texts;
};

static void tell(const struct folder_watch *watch) {
    watch->options.on_change(watch->options.context);
}

/* ---- Events */

static bool is_link(const char *folder, const char *name) {
    char path[PATH_MAX];
    struct stat status;
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && lstat(path, &status) == 0 &&
           S_ISLNK(status.st_mode);
}

static bool entry_matters(const struct folder_watch *watch, const char *folder,
                          const struct inotify_event *event) {
    if (watch->options.is_hidden(event->name)) return false;
    if ((event->mask & (IN_ISDIR | IN_MOVED_TO)) || watch->options.file_matters(event->name)) return true;
    return (event->mask & IN_CREATE) && is_link(folder, event->name);
}

static bool matters(const struct folder_watch *watch, const struct inotify_event *event) {
    /* With no name it is about a watched file itself, or says that the queue overflowed. */
    if (!event->len) return true;
    const struct interest *interests = BUFFER_ITEMS(&watch->interests, struct interest);
    for (size_t i = 0; i < BUFFER_COUNT(&watch->interests, struct interest); i++) {
        if (interests[i].watch_id != event->wd) continue;
        const char *text = watch->texts.data + interests[i].text;
        if (interests[i].kind == ABOUT_ONE_ENTRY && strcmp(text, event->name) == 0) return true;
        if (interests[i].kind == ABOUT_ALL_ENTRIES && entry_matters(watch, text, event)) return true;
    }
    return false;
}

void folder_watch_read(struct folder_watch *watch) {
    _Alignas(struct inotify_event) char bytes[8192];
    ssize_t count = read(watch->fd, bytes, sizeof bytes);
    for (ssize_t at = 0; at < count;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        if (matters(watch, event)) {
            tell(watch);
            return;
        }
        at += (ssize_t)(sizeof *event + event->len);
    }
}

/* ---- Watches */

/* False if the path may not be read. One that has just gone is no failure: the watch before it tells. */
static bool add(struct folder_watch *watch, const char *path, uint32_t mask, enum interest_kind kind,
                const char *text) {
    int id = inotify_add_watch(watch->fd, path, mask | IN_MASK_ADD);
    if (id < 0) {
        if (errno == EACCES) return false;
        if (errno != ENOENT && errno != ENOTDIR) watch->error = errno;
        return true;
    }
    struct interest interest = {id, kind, watch->texts.len};
    buffer_add(&watch->texts, text, strlen(text) + 1);
    if (!watch->texts.failed) buffer_add(&watch->interests, &interest, sizeof interest);
    if (watch->texts.failed || watch->interests.failed) watch->error = ENOMEM;
    return true;
}

static bool watch_itself(struct folder_watch *watch, const char *path, uint32_t also) {
    return add(watch, path, ITSELF | IN_DONT_FOLLOW | also, ABOUT_ITSELF, "");
}

/* `path` has a slash. */
static bool watch_from_parent(struct folder_watch *watch, const char *path, uint32_t mask) {
    char parent[PATH_MAX];
    const char *name = strrchr(path, '/') + 1;
    snprintf(parent, sizeof parent, "%.*s", (int)(name - path), path);
    return add(watch, parent, mask | IN_ONLYDIR, ABOUT_ONE_ENTRY, name);
}

/* While a program stands in a folder, only its parent hears of its removal. A folder that the way goes on
 * through needs none of this, as it must be emptied first. */
static void watch_last_folder(struct folder_watch *watch, const char *path) {
    if (strchr(path, '/')) watch_from_parent(watch, path, IN_DELETE | IN_MOVED_TO);
}

/* Returns whether the way goes on. Each thing is watched before it is looked at, and by a watch on itself, so
 * that its neighbours in a busy folder such as /tmp wake no one. */
static bool step(struct folder_watch *watch, struct way *way, const char *path, uint32_t file_changes) {
    const char *name = strrchr(path, '/') + 1;
    if (strcmp(name, ".") == 0) return true;
    if (strcmp(name, "..") == 0) watch_last_folder(watch, way->here);

    struct stat before, status;
    bool existed = lstat(path, &before) == 0;
    if (!existed) {
        if (!watch_from_parent(watch, path, IN_CREATE | IN_MOVED_TO | IN_ATTRIB)) watch->error = EACCES;
    } else if (!watch_itself(watch, path, S_ISDIR(before.st_mode) ? 0 : IN_ATTRIB)) {
        watch_from_parent(watch, path, IN_DELETE | IN_MOVE | IN_ATTRIB);
    }
    bool exists = lstat(path, &status) == 0;
    if (exists != existed || (exists && status.st_ino != before.st_ino)) tell(watch);
    if (!exists) return false;

    if (S_ISLNK(status.st_mode)) return way_take_link(way, path);
    if (!S_ISDIR(status.st_mode)) {
        watch_itself(watch, path, file_changes);
        way->here[0] = '\0'; /* its folder is not empty */
        return false;
    }
    way_enter(way, path);
    return true;
}

static void watch_way(struct folder_watch *watch, const char *folder, const char *path) {
    struct way way;
    char next[PATH_MAX];
    way_start(&way, folder, path);
    uint32_t file_changes = watch->options.file_matters(path_last_part(path)) ? IN_CLOSE_WRITE : 0;
    while (way_next(&way, next) && step(watch, &way, next, file_changes)) continue;
    watch_last_folder(watch, way.here);
    /* It may have gone before its parent was watched. */
    if (way.here[0] && access(way.here, F_OK) != 0 && errno == ENOENT) tell(watch);
}

void folder_watch_add(struct folder_watch *watch, const char *path) {
    if (watch->fd < 0) return;
    add(watch, path, ENTRY_CHANGES | IN_ONLYDIR, ABOUT_ALL_ENTRIES, path);
    DIR *folder = opendir(path);
    if (!folder) {
        if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) watch->error = errno;
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!watch->options.is_hidden(entry->d_name) && is_link(path, entry->d_name))
            watch_way(watch, path, entry->d_name);
    closedir(folder);
}

static void forget(struct folder_watch *watch) {
    const struct interest *interests = BUFFER_ITEMS(&watch->interests, struct interest);
    for (size_t i = 0; i < BUFFER_COUNT(&watch->interests, struct interest); i++)
        inotify_rm_watch(watch->fd, interests[i].watch_id);
    buffer_clear(&watch->interests);
    buffer_clear(&watch->texts);
    /* Each removal is an event too. */
    char bytes[8192];
    while (read(watch->fd, bytes, sizeof bytes) > 0) continue;
}

void folder_watch_renew(struct folder_watch *watch, const char *path) {
    if (watch->fd < 0) watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch->error = error_of_call(watch->fd);
    if (watch->error) return;
    forget(watch);
    watch_way(watch, path[0] == '/' ? "" : ".", path);
}

const char *folder_watch_problem(const struct folder_watch *watch) {
    switch (watch->error) {
    case 0: return NULL;
    case ENOSPC: return "out of watches; raise fs.inotify.max_user_watches";
    case EMFILE: return "out of descriptors; raise fs.inotify.max_user_instances or ulimit -n";
    default: return os_error_text(watch->error);
    }
}

os_handle folder_watch_handle(const struct folder_watch *watch) {
    return handle_from_native(watch->fd);
}

os_handle folder_watch_open_mounts(void) {
    return handle_from_native(open("/proc/self/mounts", O_RDONLY | O_CLOEXEC));
}

struct folder_watch *folder_watch_new(const struct folder_watch_options *options) {
    struct folder_watch *watch = malloc(sizeof *watch);
    if (watch) *watch = (struct folder_watch){.options = *options, .fd = -1};
    return watch;
}

void folder_watch_free(struct folder_watch *watch) {
    if (!watch) return;
    if (watch->fd >= 0) close(watch->fd);
    buffer_free(&watch->interests);
    buffer_free(&watch->texts);
    free(watch);
}
