/* What one pass over a configuration found. Zero-initialise to start. */
#ifndef CONFIG_DIAGNOSTICS_H
#define CONFIG_DIAGNOSTICS_H

#include "proto/base/buffer.h"
#include "server/flow/rules.h"

/* Of each severity; the rest are counted but not kept. */
#define DIAGNOSTICS_KEPT 1000

#define SUBJECT_TAGS 2

/* What is being read or checked. Zeroed, it is no part of the channels. */
struct subject {
    bool is_set;
    int channel;
    const struct known_tag *tags[SUBJECT_TAGS]; /* of that channel, or its root; any may be NULL */
};

struct diagnostic {
    bool error;
    struct origin origin; /* line 0: the file as a whole */
    const char *message;
    size_t order;
    bool note;           /* neither an error nor a warning: worth knowing, with nothing to mend */
    const char *channel; /* that it is about, or NULL */
    const char *states[SUBJECT_TAGS]; /* full tags; a branch's stands for all below it */
    size_t state_count;
};

struct diagnostics {
    struct arena arena;
    struct list items;
    size_t errors, warnings;
    size_t comparisons; /* spent on suggestions */
    size_t notes;
    struct subject subject; /* of those that are added next */
};

/* Sets the subject, until the next call of either. A tag may be NULL; `other` is left out if it is of another
 * channel. */
void diagnostics_turn_to(struct diagnostics *diagnostics, int channel, const struct known_tag *tag,
                         const struct known_tag *other);
void diagnostics_turn_away(struct diagnostics *diagnostics);

void diagnose_error(struct diagnostics *diagnostics, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_warning(struct diagnostics *diagnostics, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_note(struct diagnostics *diagnostics, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* "error", "warning" or "note". */
const char *diagnostic_severity(const struct diagnostic *diagnostic);

/* Whether a "did you mean" among so many names is still affordable, lest many mistakes in a large
 * configuration take quadratic time. */
bool diagnostics_may_suggest(struct diagnostics *diagnostics, size_t candidates);

/* By file, line and column. What was said again of one place, as for each alias of a value, is dropped. */
void diagnostics_sort(struct diagnostics *diagnostics);

/* "file:line:column: error: message", safe for a terminal. `folder` may be NULL. */
void diagnostic_format(const struct diagnostic *diagnostic, const char *folder, struct buffer *out);

/* Only "file:line:column". */
void diagnostic_format_place(const struct diagnostic *diagnostic, const char *folder, struct buffer *out);

void diagnostics_free(struct diagnostics *diagnostics);

#endif
