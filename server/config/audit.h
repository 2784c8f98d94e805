/* Judges recorded transitions under a configuration, and notes which of its allowed transitions they
 * exercise. */
#ifndef CONFIG_AUDIT_H
#define CONFIG_AUDIT_H

#include "proto/model/event.h"
#include "server/config/config.h"
#include "server/flow/explain.h"
#include "server/flow/step.h"

/* Zero-initialise, then set `rules`. */
struct audit {
    const struct rules *rules;
    struct table exercised;
    struct arena arena; /* arena.failed tells of any failed allocation */
    struct buffer scratch;
    struct step step; /* the latest event's */
    struct explanation explanation;
};

/* Judges a `set` or `revert` from its recorded `from`. If it would be refused this is false, and the step's
 * verdict and the explanation say why. */
bool audit_event(struct audit *audit, const struct event *event);

/* One entry of an `allow` list. */
struct audit_entry {
    int channel;
    const char *from, *to; /* short; `from` may be a branch key */
    struct origin origin;
    bool exercised;
};

/* Visits each entry that could be exercised. */
void audit_each_entry(const struct audit *audit,
                      void (*visit)(const struct audit_entry *entry, void *context), void *context);

void audit_free(struct audit *audit);

#endif
