/* Bounds how many requests do one kind of costly work at once. */
#ifndef INSPECTOR_PLACES_H
#define INSPECTOR_PLACES_H

#include <stdatomic.h>
#include <stdbool.h>

#define MOST_AT_ONCE 2

/* A static one needs no setting up. */
struct places {
    atomic_int taken;
};

/* False if none comes free within a second, which is time enough for abandoned work to end. */
bool places_take(struct places *places);
void places_leave(struct places *places);

#endif
