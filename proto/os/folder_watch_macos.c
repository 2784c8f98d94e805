/* kqueue watches open files, and says of a folder only that some entry has changed. So each file that matters
 * is held open too, and a folder is compared with what it held. No other file is ever opened, as closing one
 * would drop the process's locks on it: it may be the database. */
#include "proto/os/folder_watch.h"

#include "proto/base/buffer.h"
#include "proto/base/limits.h"
#include "proto/os/descriptor_posix.h"
#include "proto/os/folder.h"
#include "proto/os/path.h"
#include "proto/os/way_posix.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/event.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define GONE (NOTE_DELETE | NOTE_RENAME | NOTE_REVOKE)
#define SAVED (NOTE_WRITE | NOTE_EXTEND | NOTE_ATTRIB)
/* Watches get one in so many of the process's descriptors, so that the rest are left for its work. */
#define SHARE_OF_DESCRIPTORS 4

enum interest_kind { ABOUT_ITSELF, ABOUT_ONE_ENTRY, ABOUT_ALL_ENTRIES };

struct interest {
    int fd;
    enum interest_kind kind;
    struct buffer path; /* of the one entry, or of the folder */
    struct buffer seen; /* what `describe` gave */
};

struct folder_watch {
    struct folder_watch_options options;
    int queue; /* or -1 */
    int error; /* an errno if a change may go untold */
    rlim_t most_interests;
    struct buffer interests;
};

static void tell(const struct folder_watch *watch) {
    watch->options.on_change(watch->options.context);
}

/* ---- What a folder holds */

typedef void entry_visitor(struct folder_watch *watch, const char *folder, const char *name, void *context);

/* Passes over the hidden ones. */
static void visit_entries(struct folder_watch *watch, const char *folder, entry_visitor *visit,
                          void *context) {
    struct buffer names = {0};
    os_error error = folder_list(folder, &names);
    if (error == EMFILE || error == ENFILE || error == ENOMEM) watch->error = error;
    for (size_t at = 0; !error && at < names.len; at += strlen(names.data + at) + 1)
        if (!watch->options.is_hidden(names.data + at)) visit(watch, folder, names.data + at, context);
    buffer_free(&names);
}

static bool look_at(const char *folder, const char *name, char path[PATH_MAX], struct stat *status) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX && lstat(path, status) == 0;
}

static void describe_entry(struct folder_watch *watch, const char *folder, const char *name, void *out) {
    char path[PATH_MAX];
    struct stat status;
    if (!look_at(folder, name, path, &status)) return;
    if (S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode) || watch->options.file_matters(name))
        buffer_printf(out, "%s/%llu %o/", name, (unsigned long long)status.st_ino, status.st_mode);
}

static void describe(struct folder_watch *watch, const struct interest *interest, struct buffer *out) {
    const char *path = interest->path.data;
    struct stat status;
    if (interest->kind == ABOUT_ALL_ENTRIES) visit_entries(watch, path, describe_entry, out);
    if (interest->kind == ABOUT_ONE_ENTRY && lstat(path, &status) == 0)
        buffer_printf(out, "%llu", (unsigned long long)status.st_ino);
}

/* ---- Events */

static bool matters(struct folder_watch *watch, const struct kevent *event) {
    const struct interest *interest = &BUFFER_ITEMS(&watch->interests, struct interest)[(size_t)event->udata];
    if (interest->kind == ABOUT_ITSELF || (event->fflags & GONE)) return true;
    struct buffer now = {0};
    describe(watch, interest, &now);
    bool differs = now.failed || !slice_equal(buffer_slice(&now), buffer_slice(&interest->seen));
    buffer_free(&now);
    return differs;
}

void folder_watch_read(struct folder_watch *watch) {
    struct kevent events[64];
    int count = kevent(watch->queue, NULL, 0, events, COUNT_OF(events), &(struct timespec){0});
    for (int i = 0; i < count; i++) {
        if (matters(watch, &events[i])) {
            tell(watch);
            return;
        }
    }
}

/* ---- Watches */

static void free_interest(struct interest *interest) {
    close(interest->fd);
    buffer_free(&interest->path);
    buffer_free(&interest->seen);
}

/* A link at the end of `watched` is not followed. False if it could not. */
static bool add(struct folder_watch *watch, const char *watched, uint32_t changes, enum interest_kind kind,
                const char *path) {
    size_t index = BUFFER_COUNT(&watch->interests, struct interest);
    if (index >= watch->most_interests) {
        watch->error = EMFILE;
        return false;
    }
    struct interest interest = {.fd = open(watched, O_EVTONLY | O_SYMLINK | O_NONBLOCK | O_CLOEXEC),
                                .kind = kind};
    if (interest.fd < 0) {
        if (errno != ENOENT && errno != ENOTDIR && errno != EACCES) watch->error = errno;
        return false;
    }
    struct kevent wanted;
    void *label = (void *)index; /* NOLINT(performance-no-int-to-ptr): it only comes back as a number */
    EV_SET(&wanted, (uintptr_t)interest.fd, EVFILT_VNODE, EV_ADD | EV_CLEAR, GONE | changes, 0, label);
    os_error error = error_of_call(kevent(watch->queue, &wanted, 1, NULL, 0, NULL));
    buffer_add(&interest.path, path, strlen(path) + 1);
    if (!interest.path.failed) describe(watch, &interest, &interest.seen);
    if (!error && (interest.path.failed || interest.seen.failed)) error = ENOMEM;
    if (!error) buffer_add(&watch->interests, &interest, sizeof interest);
    if (!error && watch->interests.failed) error = ENOMEM;
    if (!error) return true;
    free_interest(&interest);
    watch->error = error;
    return false;
}

static bool watch_from_parent(struct folder_watch *watch, const struct way *way, const char *path) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s/.", way->here);
    return add(watch, parent, NOTE_WRITE, ABOUT_ONE_ENTRY, path);
}

/* Returns whether the way goes on. Each thing is watched by itself where it can be, so that its neighbours in
 * a busy folder such as /tmp wake no one. */
static bool step(struct folder_watch *watch, struct way *way, const char *path, bool file_matters) {
    struct stat before, status;
    bool existed = lstat(path, &before) == 0, is_watched = false;
    if (existed && (S_ISDIR(before.st_mode) || S_ISLNK(before.st_mode)))
        is_watched = add(watch, path, 0, ABOUT_ITSELF, path);
    else if (existed && S_ISREG(before.st_mode) && file_matters)
        is_watched = add(watch, path, SAVED, ABOUT_ITSELF, path);
    if (!is_watched && !watch_from_parent(watch, way, path) && !watch->error) watch->error = EACCES;

    bool exists = lstat(path, &status) == 0;
    if (exists != existed || (exists && status.st_ino != before.st_ino)) tell(watch);
    if (!exists) return false;
    if (S_ISLNK(status.st_mode)) return way_take_link(way, path);
    way_enter(way, path);
    return S_ISDIR(status.st_mode);
}

static void watch_way(struct folder_watch *watch, const char *folder, const char *path) {
    struct way way;
    char next[PATH_MAX];
    way_start(&way, folder, path);
    bool file_matters = watch->options.file_matters(path_last_part(path));
    while (way_next(&way, next) && step(watch, &way, next, file_matters)) continue;
}

static void watch_entry(struct folder_watch *watch, const char *folder, const char *name, void *unused) {
    (void)unused;
    char path[PATH_MAX];
    struct stat status;
    if (!look_at(folder, name, path, &status)) return;
    if (S_ISLNK(status.st_mode) || watch->options.file_matters(name)) watch_way(watch, folder, name);
}

void folder_watch_add(struct folder_watch *watch, const char *path) {
    if (watch->queue < 0) return;
    char inside[PATH_MAX];
    snprintf(inside, sizeof inside, "%s/.", path);
    add(watch, inside, NOTE_WRITE, ABOUT_ALL_ENTRIES, path);
    visit_entries(watch, path, watch_entry, NULL);
}

/* Closing a descriptor also takes its events off the queue. */
static void forget(struct folder_watch *watch) {
    for (size_t i = 0; i < BUFFER_COUNT(&watch->interests, struct interest); i++)
        free_interest(&BUFFER_ITEMS(&watch->interests, struct interest)[i]);
    buffer_clear(&watch->interests);
}

void folder_watch_renew(struct folder_watch *watch, const char *path) {
    if (watch->queue < 0) watch->queue = kqueue(); /* which no child inherits */
    watch->error = error_of_call(watch->queue);
    if (watch->error) return;
    forget(watch);
    struct rlimit descriptors = {0};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    watch->most_interests = descriptors.rlim_cur / SHARE_OF_DESCRIPTORS;
    watch_way(watch, path[0] == '/' ? "" : ".", path);
}

const char *folder_watch_problem(const struct folder_watch *watch) {
    if (watch->error == EMFILE) return "out of descriptors; raise ulimit -n";
    return watch->error ? os_error_text(watch->error) : NULL;
}

os_handle folder_watch_handle(const struct folder_watch *watch) {
    return handle_from_native(watch->queue);
}

/* A drive appears as a new folder in /Volumes, which the watch on the way there sees. */
os_handle folder_watch_open_mounts(void) {
    return (os_handle){0};
}

struct folder_watch *folder_watch_new(const struct folder_watch_options *options) {
    struct folder_watch *watch = calloc(1, sizeof *watch);
    if (!watch) return NULL;
    watch->options = *options;
    watch->queue = -1;
    return watch;
}

void folder_watch_free(struct folder_watch *watch) {
    if (!watch) return;
    forget(watch);
    buffer_free(&watch->interests);
    if (watch->queue >= 0) close(watch->queue);
    free(watch);
}
