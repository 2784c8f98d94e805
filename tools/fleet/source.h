/* The daemon, hosted game or file that is published. */
#ifndef FLEET_SOURCE_H
#define FLEET_SOURCE_H

#include "client/analysis/answers.h"
#include "client/analysis/query.h"
#include "tools/fleet/settings.h"

struct source {
    const struct settings *settings;
    gf_client *client;
    gf_result result; /* of the last request */
};

/* Opens it, unless it is open. Quits on a failure that waiting will not mend. */
int source_open(struct source *source, struct trouble *trouble);
void source_close(struct source *source);

/* Later requests are about this instance, and fail once it has another history. */
int source_visit(struct source *source, const struct origin *origin, struct trouble *trouble);

/* Sends what query_options began, and frees that. The answer is yours to free. */
int source_ask(struct source *source, const char *method, gf_builder *options, gf_value **answer,
               struct trouble *trouble);

/* Options with one number. */
gf_builder *source_options(const char *key, int64_t value);

/* An answer for `instances` with the origin's row alone. Gives 1, or 0 and no answer if it is gone. */
int source_find(struct source *source, const struct origin *origin, gf_value **answer,
                struct trouble *trouble);

enum kinship { SAME_PAST, OTHER_PAST, UNKNOWN_PAST /* it is pruned */, KINSHIP_TROUBLE };

/* Whether the history that is being visited went through this position. The second looks only at its marker
 * and its refusal. */
enum kinship source_compare(struct source *source, const struct origin *origin,
                            const struct position *position, struct trouble *trouble);
enum kinship source_compare_notes(struct source *source, const gf_value *row, const struct position *position,
                                  struct trouble *trouble);

static inline const msgpack_object *object_of(const gf_value *value) {
    return (const msgpack_object *)value;
}

static inline const gf_value *first_of(const gf_value *answer, const char *list) {
    return gf_value_at(gf_value_get(answer, list), 0);
}

#endif
