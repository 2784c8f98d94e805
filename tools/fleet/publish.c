#include "tools/fleet/publish.h"

#include "proto/base/table.h"
#include "proto/base/utf8.h"
#include "proto/os/clock.h"
#include "proto/os/process.h"
#include "tools/fleet/follower.h"
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <uv.h>

#define PAGE_INSTANCES 1000
/* Nothing tells of an instance that is deleted, so at this many all are forgotten, and found again as needed.
 */
#define MOST_FOLLOWERS 16384
/* An idle publisher looks at the stream in one round of so many. */
#define ROUNDS_PER_LOOK 10
#define TRIES_AGAINST_PRUNING 3

struct publisher {
    struct publishing shared;
    const struct settings *settings;
    struct name machine;
    struct table by_instance;
    struct buffer followers;   /* of pointers */
    struct name stamp;         /* all that changed before it is published; empty at first */
    int64_t stream_created_ns; /* of the stream that those are about */
    int rounds_since_look;
    bool had_outage;    /* of NATS, in the last round */
    bool is_incomplete; /* an instance of this round could not be read */
};

static void forget_followers(struct publisher *publisher) {
    for (size_t i = 0; i < BUFFER_COUNT(&publisher->followers, struct follower *); i++)
        free(BUFFER_ITEMS(&publisher->followers, struct follower *)[i]);
    buffer_free(&publisher->followers);
    table_free(&publisher->by_instance);
}

static struct follower *follower_of(struct publisher *publisher, slice instance, slice history) {
    struct follower *follower = table_find(&publisher->by_instance, instance);
    if (follower && slice_is(history, follower->origin.history)) return follower;
    if (!follower) {
        if (publisher->by_instance.count == MOST_FOLLOWERS) forget_followers(publisher);
        follower = must_exist(malloc(sizeof *follower));
        buffer_add(&publisher->followers, (const void *)&follower, sizeof(struct follower *));
        must_hold(&publisher->followers);
    }
    *follower = (struct follower){.origin.machine = publisher->machine};
    name_set(&follower->origin.instance, instance);
    memcpy(follower->origin.history, history.ptr, HISTORY_DIGITS);
    if (!table_put(&publisher->by_instance, name_slice(&follower->origin.instance), follower))
        must_exist(NULL);
    return follower;
}

/* Gives 1 if the stream is another than it was. */
static int look(struct publisher *publisher, struct trouble *trouble) {
    struct broker *broker = publisher->shared.broker;
    if (broker_provide(broker, trouble)) return -1;
    publisher->rounds_since_look = 0;
    if (broker->stream.created_ns == publisher->stream_created_ns) return 0;
    if (publisher->stream_created_ns)
        warn("The stream '%s' was made anew, so all that is kept here is published again.",
             publisher->settings->stream);
    publisher->stream_created_ns = broker->stream.created_ns;
    publisher->shared.post = (struct post){.broker = broker};
    publisher->stamp = (struct name){0};
    forget_followers(publisher);
    return 1;
}

/* What is not found is either the instance, or events that were pruned meanwhile. */
static int follow(struct publisher *publisher, struct follower *follower, const gf_value *row,
                  struct trouble *trouble) {
    struct source *source = &publisher->shared.source;
    for (int tries = 1;; tries++) {
        if (!follower_catch_up(follower, &publisher->shared, row, trouble)) return 0;
        if (source->result != GF_ERR_NOT_FOUND || tries == TRIES_AGAINST_PRUNING) return -1;
        gf_value *answer;
        int found = source_find(source, &follower->origin, &answer, trouble);
        gf_value_free(answer);
        if (found < 0) return -1;
        if (found) continue;
        warn("Gap: the instance %s was deleted before all of it was published.",
             follower->origin.instance.text);
        publisher->shared.gaps++;
        return 0;
    }
}

static noreturn void refuse_old_source(const struct settings *settings) {
    if (settings->db)
        quit(STATUS_USAGE,
             "%s is of version 0.1.0, and its histories have no ids. Start gameflowd on it once.",
             settings->db);
    quit(STATUS_USAGE, "The daemon is too old to be published. Upgrade it.");
}

static int publish_instance(struct publisher *publisher, const gf_value *row, struct trouble *trouble) {
    slice name = TEXT_OF(row, "name"), history = TEXT_OF(row, "history");
    if (!is_hex(history, HISTORY_DIGITS) || !name.len) refuse_old_source(publisher->settings);
    if (!filter_takes_instance(&publisher->settings->filter, name.ptr)) return 0;
    struct follower *follower = follower_of(publisher, name, history);
    /* A first message would go into a new stream unnoticed, without its configuration. */
    if (!follower->is_placed && publisher->rounds_since_look) {
        int is_new = look(publisher, trouble);
        if (is_new) return is_new < 0 ? -1 : TROUBLE(trouble, STATUS_DAEMON_ERROR, "The stream was deleted.");
    }
    if (!follow(publisher, follower, row, trouble)) return 0;
    /* One instance that cannot be read must not hold up the others. */
    if (publisher->shared.source.result < GF_ERR_BAD_REQUEST) return -1;
    struct fault cause = trouble->fault;
    fault_format(&trouble->fault, "Cannot read the instance %s. %s", name.ptr, cause.message);
    publisher->is_incomplete = true;
    return 0;
}

static int ask_for_changed(struct publisher *publisher, const struct name *after, gf_value **page,
                           struct trouble *trouble) {
    struct source *source = &publisher->shared.source;
    gf_builder *options = source_options("limit", PAGE_INSTANCES);
    if (publisher->stamp.len) entry_text(options, "changed_after", publisher->stamp.text);
    if (after->len) entry_text(options, "after_name", after->text);
    if (!source_ask(source, "instances", options, page, trouble)) return 0;
    if (source->result == GF_ERR_BAD_REQUEST) refuse_old_source(publisher->settings);
    return -1;
}

static int publish_changed(struct publisher *publisher, struct trouble *trouble) {
    struct name stamp = {0}, after = {0};
    int status = 0;
    publisher->is_incomplete = false;
    for (bool more = true; more && !status;) {
        gf_value *page;
        if (ask_for_changed(publisher, &after, &page, trouble)) return -1;
        if (!stamp.len) name_set(&stamp, TEXT_OF(page, "stamp"));
        const gf_value *rows = gf_value_get(page, "instances");
        for (size_t i = 0; i < gf_value_count(rows) && !status; i++) {
            status = publish_instance(publisher, gf_value_at(rows, i), trouble);
            name_set(&after, TEXT_OF(gf_value_at(rows, i), "name"));
        }
        more = BOOL_OF(page, "more") && gf_value_count(rows);
        gf_value_free(page);
    }
    if (status || publisher->is_incomplete) return -1;
    publisher->stamp = stamp;
    return 0;
}

static int run_round(struct publisher *publisher, struct trouble *trouble) {
    struct source *source = &publisher->shared.source;
    if (source_open(source, trouble)) return -1;
    source->result = GF_OK;
    int status = 0;
    if (++publisher->rounds_since_look >= ROUNDS_PER_LOOK && look(publisher, trouble) < 0) status = -1;
    if (!status && publisher->had_outage) status = post_send_fillers(publisher->shared.broker, trouble);
    if (!status) status = publish_changed(publisher, trouble);
    publisher->had_outage = status && !source->result;
    if (!status) return 0;
    publisher->rounds_since_look = ROUNDS_PER_LOOK;
    if (source->result && source->result < GF_ERR_BAD_REQUEST) source_close(source);
    return -1;
}

static struct name name_machine(const struct settings *settings) {
    char host[UV_MAXHOSTNAMESIZE] = "";
    size_t size = sizeof host;
    if (!settings->machine) uv_os_gethostname(host, &size);
    slice given = slice_of(settings->machine ? settings->machine : host);
    struct name name;
    if (!given.len || !utf8_is_text(given) || !name_set(&name, given))
        quit(STATUS_USAGE, "A machine's name is 1 to 255 bytes of UTF-8. Give one with --machine.");
    return name;
}

static void sum_up(const struct publisher *publisher) {
    const struct publishing *shared = &publisher->shared;
    if (publisher->settings->json)
        say("{\"events\":%" PRId64 ",\"messages\":%" PRId64 ",\"gaps\":%" PRId64 "}", shared->events,
            shared->messages, shared->gaps);
    else
        say("Published %" PRId64 " events of %s; messages: %" PRId64 "; gaps: %" PRId64 ".", shared->events,
            publisher->machine.text, shared->messages, shared->gaps);
}

/* A request to stop, other than Ctrl-C, is answered by one more round: the machine may be about to go. */
static void run_rounds(struct publisher *publisher) {
    struct patience *patience = &publisher->shared.patience;
    for (struct trouble trouble; process_caught_stop() != SIGINT;) {
        bool is_last = process_caught_stop();
        if (run_round(publisher, &trouble)) {
            if (is_last) quit(trouble.status, "%s Not all may be published.", trouble.fault.message);
            patience_bear(patience, &trouble);
            continue;
        }
        patience_note_progress(patience);
        if (is_last || publisher->settings->once) return;
        patience_rest(publisher->settings->interval_us);
    }
}

enum status publish(struct broker *broker) {
    const struct settings *settings = broker->settings;
    struct publisher publisher = {
        .shared = {.broker = broker, .source.settings = settings, .patience = patience_begin(settings)},
        .settings = settings,
        .machine = name_machine(settings),
        .rounds_since_look = ROUNDS_PER_LOOK};
    if (settings->only_checks) return STATUS_DONE;
    struct trouble trouble;
    if (!settings->once)
        process_catch_stops();
    else if (source_open(&publisher.shared.source, &trouble))
        quit(trouble.status, "%s", trouble.fault.message);
    run_rounds(&publisher);
    sum_up(&publisher);
    forget_followers(&publisher);
    stretch_free(&publisher.shared.stretch);
    source_close(&publisher.shared.source);
    return settings->once && publisher.shared.gaps ? STATUS_NO : STATUS_DONE;
}
