#include "tools/cli/run_refusals.h"

#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "tools/cli/note_lines.h"
#include "tools/cli/reading.h"

#define LISTED_LINES 100

const char *const fail_on_words[] = {"refusal", NULL};

/* The refusals of one instance that have the same source and words. */
struct line {
    slice words;
    int64_t count, run, seq; /* the last two are of the first */
};

struct listing {
    size_t lines_left;
    int64_t listed, unlisted; /* refusals, with their repeats */

    /* Of the instance that is being read. */
    struct line lines[LISTED_LINES];
    size_t line_count;
    struct table index;
    struct arena arena;
};

static void describe(const gf_value *refusal, struct buffer *words) {
    slice source = TEXT_OF(refusal, "source");
    if (source.len) buffer_printf(words, ", from %.*s", SLICE_ARG(source));
    buffer_printf(words, ": %.*s", SLICE_ARG(TEXT_OF(refusal, "message")));
    const char *lead = " The batch: ";
    EACH_ITEM (step, gf_value_get(refusal, "steps")) {
        buffer_printf(words, "%s%.*s", lead, SLICE_ARG(answer_text(step)));
        lead = ", ";
    }
    if (words->failed) must_have(NULL);
}

/* NULL if there is no room for another. */
static struct line *line_for(struct listing *listing, slice words, const gf_value *refusal) {
    struct line *line = table_find(&listing->index, words);
    if (line || !listing->lines_left) return line;
    listing->lines_left--;
    line = &listing->lines[listing->line_count++];
    *line = (struct line){.words = arena_copy(&listing->arena, words),
                          .run = INT_OF(refusal, "run"),
                          .seq = INT_OF(refusal, "first_seq")};
    if (!line->words.len || !table_put(&listing->index, line->words, line)) must_have(NULL);
    return line;
}

static void take(struct listing *listing, const gf_value *refusal) {
    if (refusal_is_redundant(refusal)) return;
    struct buffer words = {0};
    describe(refusal, &words);
    struct line *line = line_for(listing, buffer_slice(&words), refusal);
    buffer_free(&words);
    int64_t count = INT_OF(refusal, "count");
    if (line) {
        line->count += count;
        listing->listed += count;
    } else {
        listing->unlisted += count;
    }
}

static const char *times(int64_t count) {
    return count == 1 ? "time" : "times";
}

static void list_instance(struct listing *listing, const struct cli *cli, const char *instance) {
    struct list_pager pager = list_pager_of_refusals(session_on_daemon(cli, instance), 0);
    for (const gf_value *refusals; (refusals = next_items(&pager));)
        EACH_ITEM (refusal, refusals) take(listing, refusal);
    sessions_close();
    for (size_t i = 0; i < listing->line_count; i++) {
        const struct line *line = &listing->lines[i];
        notice("%s: run %" PRId64 ", after seq %" PRId64 ": refused %" PRId64 " %s%.*s", instance, line->run,
               line->seq, line->count, times(line->count), SLICE_ARG(line->words));
    }
    listing->line_count = 0;
    table_free(&listing->index);
    arena_free(&listing->arena);
}

/* The daemon's own count, from which no deletion, pruning or limit takes anything. */
static int64_t count_all(const struct cli *cli) {
    const gf_value *totals = gf_value_get(ask(session_unattached(cli), "statistics", NULL), "totals");
    int64_t count = INT_OF(totals, "refusals") - INT_OF(totals, "redundant");
    sessions_close();
    return count;
}

bool run_refusals_report(const struct cli *cli) {
    int64_t all = count_all(cli);
    if (!all) return false;
    struct listing listing = {.lines_left = LISTED_LINES};
    gf_value *instances = session_list_instances(cli);
    EACH_ITEM (instance, instances) list_instance(&listing, cli, TEXT_OF(instance, "name").ptr);
    gf_value_free(instances);
    int64_t kept = listing.listed + listing.unlisted;
    if (listing.unlisted)
        notice("And %" PRId64 " more. --record-dir DIR keeps them for 'gameflow refusals --db FILE'.",
               listing.unlisted);
    if (all > kept)
        notice("%" PRId64 " cannot be listed: their instance was deleted or pruned, or had more than the %d "
               "different ones that it keeps.",
               all - kept, LIMIT_REFUSALS);
    if (all < kept) all = kept; /* something that the command left running is still being refused */
    notice("The play-test fails, as a change was refused %" PRId64 " %s.", all, times(all));
    return true;
}
