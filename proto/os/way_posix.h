/* A walk along a path, a name at a time, as the system resolves it. */
#ifndef PROTO_OS_WAY_POSIX_H
#define PROTO_OS_WAY_POSIX_H

#include <limits.h>
#include <stdbool.h>

struct way {
    char here[PATH_MAX]; /* a folder: "" for the root, "." for the working directory */
    char ahead[PATH_MAX];
    int links;
};

void way_start(struct way *way, const char *folder, const char *path);

/* Moves the next name from `ahead` to the end of a copy of `here`. False if there is none. */
bool way_next(struct way *way, char path[PATH_MAX]);

/* Each goes on through the path that way_next gave. False if the link cannot be followed. */
void way_enter(struct way *way, const char *folder);
bool way_take_link(struct way *way, const char *link);

#endif
