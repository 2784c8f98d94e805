#include "tools/cli/refusal_list.h"

#include "proto/model/tag.h"
#include "tools/cli/note_lines.h"
#include "tools/cli/reading.h"
#include <stdlib.h>

static bool is_in_bounds(const gf_value *refusal, const gf_history_options *filter) {
    if (INT_OF(refusal, "seq") < filter->after) return false;
    if (filter->before && INT_OF(refusal, "first_seq") >= filter->before) return false;
    if (INT_OF(refusal, "time_us") <= filter->after_time_us) return false;
    return !filter->before_time_us || INT_OF(refusal, "first_time_us") < filter->before_time_us;
}

static bool passes(const gf_value *refusal, const gf_history_options *filter) {
    int channel = channel_find(TEXT_OF(refusal, "channel"));
    if (filter->channels && (channel == NO_CHANNEL || !(filter->channels & GF_BIT(channel)))) return false;
    if (filter->source && !slice_is(TEXT_OF(refusal, "source"), filter->source)) return false;
    slice under = slice_of(filter->under);
    if (under.len && !tag_is_under(TEXT_OF(refusal, "from"), under) &&
        !tag_is_under(TEXT_OF(refusal, "to"), under))
        return false;
    return is_in_bounds(refusal, filter);
}

struct refusal_list refusal_list_read(gf_client *client, const gf_history_options *filter,
                                      bool skip_redundant) {
    struct buffer found = {0};
    struct list_pager pager = list_pager_of_refusals(client, filter->run);
    for (const gf_value *refusals; (refusals = next_items(&pager));) {
        EACH_ITEM (refusal, refusals) {
            if (!passes(refusal, filter) || (skip_redundant && refusal_is_redundant(refusal))) continue;
            gf_value *copy = must_have(gf_value_copy(refusal));
            buffer_add(&found, &copy, sizeof(gf_value *));
        }
    }
    list_pager_close(&pager);
    if (found.failed) must_have(NULL);
    return (struct refusal_list){BUFFER_ITEMS(&found, gf_value *), BUFFER_COUNT(&found, gf_value *)};
}

static int by_number(const void *left, const void *right) {
    int64_t one = INT_OF(*(gf_value *const *)left, "number"),
            other = INT_OF(*(gf_value *const *)right, "number");
    if (one == other) return 0;
    return one < other ? -1 : 1;
}

void refusal_list_sort_by_latest(struct refusal_list *list) {
    if (list->count) qsort(list->items, list->count, sizeof(gf_value *), by_number);
}

void refusal_list_cut(struct refusal_list *list, int64_t most, bool keeps_last) {
    if (list->count <= (uint64_t)most) return;
    size_t kept = (size_t)most, extra = list->count - kept;
    size_t first_extra = keeps_last ? 0 : kept;
    for (size_t i = 0; i < extra; i++) gf_value_free(list->items[first_extra + i]);
    if (keeps_last) memmove(list->items, list->items + extra, kept * sizeof(gf_value *));
    list->count = kept;
}

void refusal_list_free(struct refusal_list *list) {
    refusal_list_cut(list, 0, false);
    free(list->items);
    list->items = NULL;
}
