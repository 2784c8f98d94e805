/* Puts one message where it belongs: at the end of a recording, at the start of a new one, or nowhere if it
 * has come before. It finds the gaps. */
#ifndef FLEET_FILING_H
#define FLEET_FILING_H

#include "tools/fleet/configs.h"
#include "tools/fleet/recorder.h"

struct tally {
    int64_t events, recordings; /* that were added */
    int64_t gaps;               /* and messages that were passed over */
};

struct filing {
    struct filter filter;
    struct recorder recorder;
    struct configs configs;
    struct tally tally;
    struct buffer notices; /* a printable line for each of the gaps */
};

enum filing_result {
    FILED,
    FILING_MISFIT,  /* the trouble says why; all since the ledger's mark must be undone */
    FILING_TROUBLE, /* likewise, but the message may be tried again */
};

enum filing_result filing_take(struct filing *filing, const struct message *message, struct trouble *trouble);

/* Counts a gap, and adds its line. */
void filing_note_gap(struct filing *filing, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
