#include "tools/cli/pager.h"
#include "proto/wire/event_codec.h"

#include "tools/cli/terminal.h"
#include <stdlib.h>

#define PAGE_EVENTS 1000

const msgpack_object *ask_history(gf_client *client, const struct filter *filter, int64_t limit,
                                  bool newest) {
    struct map options = request_with_options(client, "history");
    map_int(options, "limit", limit);
    map_int(options, "after", filter->after);
    map_bool(options, "newest", newest);
    if (filter->before) map_int(options, "before", filter->before);
    if (filter->run) map_int(options, "run", filter->run);
    if (filter->after_time_us) map_int(options, "after_time_us", filter->after_time_us);
    if (filter->before_time_us) map_int(options, "before_time_us", filter->before_time_us);
    if (filter->under) map_text(options, "under", filter->under);
    if (filter->source) map_text(options, "source", filter->source);
    struct items channels = items_open(map_key(options, "channels"));
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (filter->channels >> channel & 1) pack_int(items_next(&channels), channel);
    return ask(client);
}

const msgpack_object *pager_page(struct pager *pager) {
    if (pager->page && !BOOL_OF(pager->page, "more")) return NULL;
    terminal_flush();
    free(pager->page);
    pager->page = must_have(object_copy(ask_history(pager->client, &pager->filter, PAGE_EVENTS, false)));
    pager->next = 0;
    const msgpack_object *events = object_get(pager->page, "events");
    size_t count = object_count(events);
    int64_t last = count ? INT_OF(object_at(events, count - 1), "seq") : pager->filter.before - 1;
    if ((pager->whole && last != pager->filter.after + (int64_t)count) ||
        (count && last <= pager->filter.after))
        fail(STATUS_DAEMON_ERROR,
             "Events after seq %" PRId64 " were pruned while they were being read. Try again.",
             pager->filter.after);
    pager->filter.after = last;
    return count ? events : NULL;
}

bool pager_event(struct pager *pager, struct event *event) {
    const msgpack_object *item = object_at(object_get(pager->page, "events"), pager->next);
    if (!item) item = object_at(pager_page(pager), 0);
    if (!item) return false;
    pager->next++;
    if (!event_unpack(item, event))
        fail(STATUS_DAEMON_ERROR, "An event cannot be read; the daemon may be newer than this program.");
    return true;
}

void pager_close(struct pager *pager) {
    free(pager->page);
    pager->page = NULL;
}

int64_t chosen_run(const struct cli *cli) {
    int64_t run = FLAG(cli, run) ? flag_count(cli, FLAG_run) : 0;
    if (FLAG(cli, run) && !run) fail(STATUS_USAGE, "Runs are numbered from 1.");
    return run;
}

const msgpack_object *find_run(gf_client *client, int64_t number) {
    if (!number) number = INT_OF(ask_plain(client, "status"), "run");
    struct map options = request_with_options(client, "runs");
    map_int(options, "after", number > 0 ? number - 1 : 0);
    map_int(options, "limit", 1);
    const msgpack_object *run = object_at(object_get(ask(client), "runs"), 0);
    if (!run || INT_OF(run, "run") != number)
        fail(STATUS_USAGE, "There is no run %" PRId64 ". 'gameflow runs' lists them.", number);
    return keep(run);
}

const msgpack_object *oldest_run(gf_client *client) {
    map_int(request_with_options(client, "runs"), "limit", 1);
    return find_run(client, INT_OF(object_at(object_get(ask(client), "runs"), 0), "run"));
}

struct pager pager_of_run(gf_client *client, const msgpack_object *run) {
    return (struct pager){client,
                          {.after = INT_OF(run, "first_seq") - 1, .before = INT_OF(run, "last_seq") + 1},
                          .whole = true};
}

void each_page(gf_client *client, const char *list, const char *key, int64_t run,
               void (*visit)(const msgpack_object *, void *), void *context) {
    int64_t after = 0;
    for (bool more = true; more;) {
        struct map options = request_with_options(client, list);
        map_int(options, "after", after);
        if (run) map_int(options, "run", run);
        const msgpack_object *page = ask(client), *items = object_get(page, list);
        int64_t last = INT_OF(object_at(items, object_count(items) - 1), key);
        more = BOOL_OF(page, "more") && last > after;
        after = last;
        visit(items, context);
        terminal_flush();
    }
}
