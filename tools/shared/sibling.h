/* Finds another of our programs. */
#ifndef SHARED_SIBLING_H
#define SHARED_SIBLING_H

struct sibling {
    char path[4160];
};

/* The program that was built or installed beside this one, which is kept in `room`; else the bare name. */
const char *sibling_find(const char *name, struct sibling *room);

#endif
