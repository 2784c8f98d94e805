#include "proto/os/way_posix.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MOST_LINKS 40 /* on one path, as in Linux */

void way_start(struct way *way, const char *folder, const char *path) {
    *way = (struct way){0};
    way_enter(way, folder);
    snprintf(way->ahead, sizeof way->ahead, "%s", path);
}

bool way_next(struct way *way, char path[PATH_MAX]) {
    const char *name = way->ahead + strspn(way->ahead, "/");
    size_t len = strcspn(name, "/");
    if (!len || snprintf(path, PATH_MAX, "%s/%.*s", way->here, (int)len, name) >= PATH_MAX) return false;
    memmove(way->ahead, name + len, strlen(name + len) + 1);
    return true;
}

void way_enter(struct way *way, const char *folder) {
    snprintf(way->here, sizeof way->here, "%s", folder);
}

bool way_take_link(struct way *way, const char *link) {
    char target[PATH_MAX];
    ssize_t len = readlink(link, target, sizeof target - 1);
    if (len <= 0 || ++way->links > MOST_LINKS) return false;
    size_t room = sizeof target - (size_t)len;
    if ((size_t)snprintf(target + len, room, "/%s", way->ahead) >= room) return false;
    memcpy(way->ahead, target, sizeof target);
    if (target[0] == '/') way->here[0] = '\0';
    return true;
}
