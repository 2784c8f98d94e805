/* Asks the daemon for the run's time, without waiting, when the mirror's clock is in doubt. */
#ifndef CLIENT_CLOCK_CHECK_H
#define CLIENT_CLOCK_CHECK_H

#include "client/src/events/mirror.h"
#include "client/src/requests/requests.h"

struct clock_check {
    struct requests *requests;
    struct mirror *mirror;
    struct request question;
    int64_t asked_us;
};

/* Once the two pointers are set, and while the connection is up. It waits until the game's own requests are
 * sent. */
void clock_check_ask(struct clock_check *check);

#endif
