#include "tools/cli/visits.h"

#include "tools/cli/times.h"

static void end_visit(const struct visitor *visitor, struct visit *visit, int64_t end_us) {
    visit->end_us = end_us > visit->start_us ? end_us : visit->start_us;
    if (visit->state.len) visitor->on_visit(visit, visitor->context);
    visit->state.len = 0;
}

static void end_all(const struct visitor *visitor, struct visit *visits, int64_t end_us) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) end_visit(visitor, &visits[channel], end_us);
}

int64_t visits_walk(const struct cli *cli, gf_client *client, struct visitor *visitor) {
    if (FLAG(cli, all_runs) && FLAG(cli, run)) fail(STATUS_USAGE, "Give --run or --all-runs, not both.");
    const msgpack_object *last = find_run(client, chosen_run(cli)),
                         *first = FLAG(cli, all_runs) ? oldest_run(client) : last;
    struct pager pager = pager_of_run(client, first);
    pager.filter.before = INT_OF(last, "last_seq") + 1;
    const msgpack_object *opening = snapshot_at(client, pager.filter.after);
    roots_from_snapshot(opening, &visitor->roots);
    struct visit visits[CHANNEL_COUNT] = {0};
    int64_t run = INT_OF(first, "run"), latest_us = INT_OF(opening, "time_us");
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const msgpack_object *entry = snapshot_channel(opening, channel);
        visits[channel] = (struct visit){.channel = channel, .start_us = INT_OF(entry, "since_us")};
        if (BOOL_OF(first, "pruned")) name_set(&visits[channel].state, TEXT_OF(entry, "state"));
    }
    for (struct event event; pager_event(&pager, &event); run = event.run, latest_us = event.time_us) {
        struct visit *visit = &visits[event.channel];
        if (event.run != run) end_all(visitor, visits, latest_us);
        if (!event_moves_channel(&event)) continue;
        end_visit(visitor, visit, event.time_us);
        name_set(&visit->state, event.to);
        name_set(&visit->source, event.source);
        visit->seq = event.seq;
        visit->start_us = event.time_us;
        if (visitor->on_event) visitor->on_event(&event, visitor->context);
    }
    end_all(visitor, visits, BOOL_OF(last, "current") ? time_horizon(cli, latest_us) : latest_us);
    pager_close(&pager);
    return FLAG(cli, all_runs) ? 0 : run;
}
