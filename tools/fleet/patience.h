/* What publishing and collecting do between attempts. */
#ifndef FLEET_PATIENCE_H
#define FLEET_PATIENCE_H

#include "tools/fleet/settings.h"

struct patience {
    const struct settings *settings;
    int64_t progress_us; /* when something last succeeded */
    int64_t told_us;     /* when a trouble was last told of; 0 if there is none */
};

struct patience patience_begin(const struct settings *settings);
void patience_note_progress(struct patience *patience);

/* Tells of the trouble now and then, and rests. With `once`, it quits if the trouble has lasted too long. */
void patience_bear(struct patience *patience, const struct trouble *trouble);

/* Ends early if the process is asked to stop. */
void patience_rest(int64_t span_us);

#endif
