/* Reads the next stretch of the history that is being visited: what one message will carry. It is of one run,
 * ends with a whole move, and has the markers, refusals and changes of rules up to its last event. */
#ifndef FLEET_STRETCH_H
#define FLEET_STRETCH_H

#include "tools/fleet/source.h"

struct stretch {
    struct position from, to;
    int64_t start;           /* the seq before its first event; above that of `from` if some were pruned */
    int64_t dropped;         /* the number of a refusal that went over the limit unsent, or 0 */
    struct buffer content;   /* a map, to which the `configs` are still to be added */
    struct map map;          /* that one */
    struct buffer revisions; /* of int64_t, rising: those whose files a recording of it needs */
};

enum stretch_result { STRETCH_FOUND, STRETCH_NONE, STRETCH_OF_OTHER_PAST, STRETCH_TROUBLE };

/* Zero-initialise it for the first. It must stay where it is. */
enum stretch_result stretch_read(struct stretch *stretch, struct source *source, const struct position *from,
                                 struct trouble *trouble);
void stretch_free(struct stretch *stretch);

#endif
