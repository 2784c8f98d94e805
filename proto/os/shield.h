/* Some failures raise a signal as well as giving an error: a write to a closed peer or past the limit on a
 * file's size, and a broken lease. A shield keeps those that this thread causes from the program, and changes
 * nothing for its other threads or its handlers. A thread that is started behind one keeps it. */
#ifndef PROTO_OS_SHIELD_H
#define PROTO_OS_SHIELD_H

struct shield {
    unsigned opaque;
};

/* They may nest. Lower each on the thread that raised it. */
struct shield shield_raise(void);
void shield_lower(struct shield shield);

#endif
