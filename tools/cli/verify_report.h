/* What `verify` says: as text or JSON, and as JUnit cases. Memory does not grow with what it is told. */
#ifndef CLI_VERIFY_REPORT_H
#define CLI_VERIFY_REPORT_H

#include "server/config/audit.h"
#include "tools/cli/recordings.h"
#include "tools/cli/spool.h"

struct verify_report {
    bool json, lists_coverage;
    struct spool findings; /* in JSON only the differences, since the refusals come first */
    struct spool unchecked, unreadable;
    int64_t refused, different;                                      /* findings */
    int64_t read, passed, broken, unchecked_count, unreadable_count; /* recordings */
    int64_t entries, unexercised;                                    /* of the rules' lists */

    /* Of the recording that is being read. */
    int64_t its_findings;
    struct buffer its_first, its_lines;
};

void verify_report_begin(struct verify_report *report, const struct cli *cli);
void verify_report_finding(struct verify_report *report, const struct recording *recording,
                           const struct finding *finding);

/* One of these follows a recording's findings. `why_unchecked` is NULL if something in it was checked. */
void verify_report_read(struct verify_report *report, const struct recording *recording,
                        const char *why_unchecked);
void verify_report_unreadable(struct verify_report *report, const struct recording *recording,
                              const char *message);

void verify_report_unchecked(struct verify_report *report, const struct recording *recording,
                             const char *why);

/* Prints all that waited, frees it, and returns the exit status. */
int verify_report_end(struct verify_report *report, const struct audit *audit);

#endif
