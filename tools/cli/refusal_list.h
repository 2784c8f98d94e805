/* An instance's refusals that pass a filter of history. It keeps only so many, so they are all read at once.
 * A failure ends the program. */
#ifndef CLI_REFUSAL_LIST_H
#define CLI_REFUSAL_LIST_H

#include "tools/cli/session.h"

struct refusal_list {
    gf_value **items;
    size_t count;
};

/* In the order of their first occurrences. One passes the bounds if its first and latest occurrence lie round
 * a part of them. The filter's `under` is a full tag, and its `limit` and `newest` do not apply. */
struct refusal_list refusal_list_read(gf_client *client, const gf_history_options *filter,
                                      bool skip_redundant);

void refusal_list_sort_by_latest(struct refusal_list *list);

/* Leaves the first so many, or the last. */
void refusal_list_cut(struct refusal_list *list, int64_t most, bool keeps_last);

void refusal_list_free(struct refusal_list *list);

#endif
