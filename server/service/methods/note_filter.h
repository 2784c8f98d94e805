/* The options that choose among markers and among refusals alike. */
#ifndef SERVICE_NOTE_FILTER_H
#define SERVICE_NOTE_FILTER_H

#include "server/service/methods/phrase.h"

/* Bounds exclude themselves. `after` and `before` are of a marker's id, or of a refusal's number. */
struct note_filter {
    int64_t run, after, before, after_time_us, before_time_us;
    struct phrase phrase;
};

void note_filter_read(const struct call *call, struct note_filter *filter);

/* By all but the phrase. */
bool note_filter_passes(const struct note_filter *filter, int64_t number, int64_t run, int64_t time_us);

#endif
