#include "tools/cli/outcomes.h"

#include "client/analysis/pager.h"
#include "proto/model/tag.h"
#include "tools/cli/data_flags.h"
#include "tools/cli/details.h"
#include "tools/cli/terminal.h"

/* The snapshot has the roots, for showing a person short tags. */
void outcome_add_options(const struct cli *cli, gf_builder *params) {
    gf_build_map(params);
    forward_text(cli, FLAG_source, params);
    forward_text(cli, FLAG_expect, params);
    forward_text(cli, FLAG_to, params);
    forward_integer(cli, FLAG_frame, params);
    forward_switch(cli, FLAG_force, params);
    forward_switch(cli, FLAG_push, params);
    forward_switch(cli, FLAG_reenter, params);
    forward_switch(cli, FLAG_skip_redundant, params);
    forward_list(cli, FLAG_channels, params);
    forward_data(cli, params);
    if (FLAG(cli, snapshot) || !FLAG(cli, json)) entry_bool(params, "snapshot", true);
    gf_build_end(params);
}

const gf_value *outcome_ask(gf_client *client, const char *method, gf_builder *params) {
    const gf_value *outcome = session_amend(client, ask(client, method, params));
    slice warning = TEXT_OF(outcome, "warning");
    if (warning.len) notice("warning: %.*s", SLICE_ARG(warning));
    return outcome;
}

bool outcome_succeeded(const gf_value *outcome) {
    return slice_is(TEXT_OF(outcome, "code"), "success");
}

int outcome_status(const gf_value *outcome) {
    return outcome_succeeded(outcome) ? STATUS_DONE : STATUS_NO;
}

void outcome_print_refusal(const gf_value *outcome, bool only_asked) {
    print(STYLE_BAD, "%s", only_asked ? "no" : "refused");
    print(STYLE_DIM, " (%.*s)",
          SLICE_ARG(TEXT_OF(outcome, gf_value_get(outcome, "reason") ? "reason" : "code")));
    print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(TEXT_OF(outcome, "message")));
}

/* Over the last `count` events up to the outcome's. */
static struct pager pager_of_latest(gf_client *client, const gf_value *outcome, int64_t count) {
    int64_t seq = INT_OF(outcome, "seq");
    return (struct pager){.client = client,
                          .filter = {.after = seq - count, .before = seq + 1},
                          .whole = true,
                          .ended = !count};
}

/* The change is made by now, so failing to read it back must not look like its failure. */
static void finish_reading(struct pager *pager, const struct failure *failure) {
    if (failure->result)
        notice("The change was made, but its events cannot be shown. %s", failure->fault.message);
    pager_close(pager);
}

static void print_event(const struct roots *roots, const struct event *event) {
    if (event->via == VIA_FOLLOW) print(STYLE_DIM, "  then ");
    print(event->channel, "%s", channel_words[event->channel]);
    print(STYLE_PLAIN, ": %.*s -> ", SLICE_ARG(short_state(roots, event->channel, event->from)));
    print(STYLE_BOLD, "%.*s", SLICE_ARG(short_state(roots, event->channel, event->to)));
    const char *details = details_of_event(roots, event);
    if (*details) print(STYLE_DIM, "  (%s)", details);
    print(STYLE_PLAIN, "\n");
}

/* Leaves out the channels that a restore found empty and left so, unless there are no others. */
static void print_events(gf_client *client, const gf_value *outcome, int64_t count) {
    struct roots roots;
    answer_roots(gf_value_get(outcome, "snapshot"), &roots);
    struct pager pager = pager_of_latest(client, outcome, count);
    struct failure failure = {0};
    bool any = false;
    for (struct event event; pager_next_event(&pager, &event, &failure);) {
        bool is_last = event.seq == INT_OF(outcome, "seq");
        if (!event.from.len && !event.to.len && (any || !is_last)) continue;
        print_event(&roots, &event);
        any = true;
    }
    finish_reading(&pager, &failure);
}

static void print_move(gf_client *client, const gf_value *outcome) {
    struct pager pager = pager_of_latest(client, outcome, 1);
    struct failure failure = {0};
    struct event last;
    int64_t count = 0;
    if (pager_next_event(&pager, &last, &failure)) count = last.batch ? last.seq - last.batch + 1 : 1;
    finish_reading(&pager, &failure);
    print_events(client, outcome, count);
}

int outcome_report(const struct cli *cli, gf_client *client, const gf_value *outcome, bool only_asked) {
    if (answer_in_json(cli, outcome)) return outcome_status(outcome);
    if (!outcome_succeeded(outcome))
        outcome_print_refusal(outcome, only_asked);
    else if (only_asked)
        print(STYLE_GOOD, "yes\n");
    else
        print_move(client, outcome);
    return outcome_status(outcome);
}

/* Whether no step names the event's state, but one names a state above it. */
static bool came_by_default(const struct cli *cli, const struct roots *roots, const struct event *event) {
    bool is_below_a_step = false;
    for (size_t i = 0; i < cli->count; i++) {
        const char *step = cli->arguments[i], *tag = strchr(step, '=') + 1;
        struct name named;
        if (channel_find((slice){step, (size_t)(tag - 1 - step)}) != event->channel) continue;
        if (tag_expand(slice_of(tag), roots->of, event->channel, &named)) continue;
        if (slice_equal_fold(name_slice(&named), event->to)) return false;
        if (tag_is_below(event->to, name_slice(&named))) is_below_a_step = true;
    }
    return is_below_a_step;
}

void outcome_print_batch(const struct cli *cli, gf_client *client, const gf_value *outcome) {
    struct roots roots;
    answer_roots(gf_value_get(outcome, "snapshot"), &roots);
    struct pager pager = pager_of_latest(client, outcome, INT_OF(outcome, "applied"));
    struct failure failure = {0};
    bool is_news = false;
    for (struct event event; !is_news && pager_next_event(&pager, &event, &failure);)
        is_news = event.via == VIA_FOLLOW || came_by_default(cli, &roots, &event);
    finish_reading(&pager, &failure);
    if (is_news) print_events(client, outcome, INT_OF(outcome, "applied"));
}

int64_t outcome_count_follow_ups(gf_client *client, const gf_value *outcome) {
    struct pager pager = pager_of_latest(client, outcome, INT_OF(outcome, "applied"));
    struct failure failure = {0};
    int64_t count = 0;
    for (struct event event; pager_next_event(&pager, &event, &failure);)
        if (event.via == VIA_FOLLOW) count++;
    finish_reading(&pager, &failure);
    return count;
}
