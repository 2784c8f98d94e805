/* refusals: the latest changes that were refused, and why. */
#include "tools/cli/commands.h"
#include "tools/cli/note_lines.h"
#include "tools/cli/reading.h"
#include "tools/cli/refusal_list.h"
#include "tools/cli/times.h"

#define LATEST_BY_DEFAULT 256

/* The daemon's answer with the refusals that the flags choose, which may be more than a page holds. */
static const gf_value *choose(const struct cli *cli, gf_client *client, const gf_value *answer) {
    gf_history_options filter = {0};
    if (FLAG(cli, run)) filter.run = find_chosen_run(cli, client).number;
    int64_t limit = FLAG(cli, limit) ? flag_count(cli, FLAG_limit) : LATEST_BY_DEFAULT;
    struct refusal_list list = refusal_list_read(client, &filter, FLAG(cli, skip_redundant) != NULL);
    bool has_more = list.count > (uint64_t)limit;
    refusal_list_sort_by_latest(&list);
    refusal_list_cut(&list, limit, true);
    gf_builder *chosen = new_map();
    entry_int(chosen, "total", INT_OF(answer, "total"));
    entry_list(chosen, "refusals");
    for (size_t i = 0; i < list.count; i++) gf_build_value(chosen, list.items[i]);
    gf_build_end(chosen);
    entry_bool(chosen, "more", has_more);
    if (gf_value_get(answer, "dropped")) entry_value(chosen, "dropped", gf_value_get(answer, "dropped"));
    refusal_list_free(&list);
    return keep_map(chosen);
}

/* A line of its own below the refusal. */
static void begin_remark(struct grid *grid) {
    for (size_t column = 1; column < grid->columns; column++) grid_text(grid, STYLE_PLAIN, NO_SLICE);
}

static void add_refusal(struct grid *grid, const gf_value *refusal) {
    int64_t time_us = INT_OF(refusal, "time_us"), count = INT_OF(refusal, "count");
    if (!count) count = 1; /* from version 0.1.0 */
    grid_cell(grid, STYLE_DIM, "%s%s", show_clock(time_us).text, show_offset(time_us).text);
    grid_cell(grid, STYLE_DIM, "%" PRId64, INT_OF(refusal, "seq"));
    grid_cell(grid, STYLE_PLAIN, "%" PRId64, count);
    grid_text(grid, STYLE_PLAIN, TEXT_OF(refusal, "source"));
    grid_text(grid, refusal_is_redundant(refusal) ? STYLE_DIM : STYLE_BAD, refusal_cause(refusal));
    grid_text(grid, STYLE_PLAIN, TEXT_OF(refusal, "message"));
    const char *steps = refusal_steps(refusal);
    if (*steps) {
        begin_remark(grid);
        grid_note(grid, STYLE_DIM, "In the %s", steps);
    }
    if (count == 1) return;
    begin_remark(grid);
    grid_note(grid, STYLE_DIM, "First at %s, after seq %" PRId64 ".",
              show_clock(INT_OF(refusal, "first_time_us")).text, INT_OF(refusal, "first_seq"));
}

int command_refusals(const struct cli *cli) {
    gf_client *client = session_for_reading(cli);
    const gf_value *result = ask(client, "refusals", NULL);
    if (FLAG(cli, run) || FLAG(cli, limit) || FLAG(cli, skip_redundant)) result = choose(cli, client, result);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    const gf_value *refusals = gf_value_get(result, "refusals"), *dropped = gf_value_get(result, "dropped");
    bool has_more = BOOL_OF(result, "more");
    if (!gf_value_count(refusals) && !has_more)
        print(STYLE_PLAIN, "%s\n",
              INT_OF(result, "total") ? "No refusal that is kept matches." : "No refusal is stored.");
    struct grid grid = grid_begin("TIME\t>AFTER\t>COUNT\tSOURCE\tREASON\tWHY", gf_value_count(refusals) > 0);
    EACH_ITEM (refusal, refusals) add_refusal(&grid, refusal);
    grid_end(&grid);
    if (has_more)
        notice("These are the latest. --limit N shows more, and --skip-redundant only those that matter.");
    else if (dropped)
        notice("An instance keeps %d, so some up to seq %" PRId64 " were dropped.", LIMIT_REFUSALS,
               INT_OF(dropped, "seq"));
    return STATUS_DONE;
}
