/* kill -9 and failing disks. CRASH_ROUNDS sets how many kills are at random moments. */
#include "tests/support/faults.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <errno.h>

#define WRITERS 3

static struct faults *faults;
static struct process *server;

static struct process *spawn(const char *flags) {
    return server = process_start(text("exec gameflowd-faulty --socket socket --db db %s", flags));
}

static struct peer *start(const char *flags) {
    faults = faults_start();
    process_await(spawn(flags), "ready\n");
    return peer_connect("socket");
}

static void assert_sound(void) {
    assert_string_equal(query_file("db", "PRAGMA integrity_check"), "ok");
}

/* Each move has three events, so a torn one shows. */
static const char linked_rules[] =
    "channels: {Global: {rules: {Linked: {sets: {UI: Left}}}}, UI: {rules: {Left: {sets: {AI: Left}}}}}";

/* A batch of three, or a set that pushes, has data, and has two follow-ups. */
static void send_move(struct peer *peer, int number) {
    if (pick(2))
        send_call(peer, "set",
                  text("[Global, Linked, {frame: %d, push: true, data: {n: %d}}]", number, number));
    else
        send_call(peer, "batch",
                  text("[parallel, [[Global, N%d], [UI, N%d], [AI, N%d]], {frame: %d}]", number % 8, number,
                       number, number));
}

struct told {
    int64_t seq, number;
};

static void check_told(struct peer *peer, struct told told) {
    if (!told.seq) return;
    doc events = at(call(peer, "history", text("[{after: %" PRId64 ", limit: 3}]", told.seq - 3)), "events");
    for (int64_t i = 0; i < 3; i++)
        assert_matches(object_at(events, (size_t)i),
                       text("{seq: %" PRId64 ", frame: %" PRId64 ", batch: %" PRId64 "}", told.seq - 2 + i,
                            told.number, told.seq - 2));
}

/* The latest that a connection was told of, by a reply or an event. Seqs have no holes, so that covers the
 * rest. */
static struct told drain(struct peer *peer, int first_number) {
    struct told told = {0};
    for (doc message; (message = next_message(peer));) {
        doc events = at(message, "2.1"), last = object_at(events, object_count(events) - 1);
        if (last)
            told = (struct told){int_at(last, "seq"), int_at(last, "frame")};
        else if (strcmp(text_at(message, "3.code"), "success") == 0)
            told = (struct told){int_at(message, "3.seq"), first_number + int_at(message, "1")};
    }
    peer_close(peer);
    return told;
}

static void crash_once(int round) {
    struct peer *peers[WRITERS + 2] = {start(round % 5 ? "" : "--sync full")},
                                 *admin = peers[WRITERS + 1] = peer_connect("socket");
    struct peer *pacer = peer_connect("socket");
    call(peers[0], "subscribe", "[]");
    if (!round)
        call(admin, "config_apply",
             text("[[{name: a.yaml, text: '%s'}, {name: b.yaml, text: '%s'}]]", linked_rules, linked_rules));
    int64_t seq = int_at(call(admin, "status", "[]"), "seq");
    for (int i = 1; i <= WRITERS; i++) peers[i] = peer_connect("socket");
    /* Half the rounds die inside a write, and half wherever the signal finds the daemon. */
    faults->countdown = round % 2 ? 1 + (int)pick(40) : 0;
    for (unsigned burst = 1 + pick(400); burst; burst--) {
        int writer = 1 + (int)pick(WRITERS);
        send_move(peers[writer], (round * 4 + writer) * 1000 + (int)peers[writer]->last_id + 1);
        if (!pick(150))
            send_call(admin, "config_apply",
                      text("[[{name: a.yaml, text: '%s # %d %u'}, {name: b.yaml, text: '%s # %d %u'}]]",
                           linked_rules, round, burst, linked_rules, round, burst));
        if (!pick(150)) send_call(admin, "prune", text("[{before: %" PRId64 "}]", seq / 2));
    }
    /* The moment is after some of the work has been answered, with the rest in flight. */
    for (unsigned turns = pick(4); turns; turns--) {
        send_call(pacer, "status", "[]");
        next_frame(pacer);
    }
    assert_int_equal(process_end(server, SIGKILL), 128 + SIGKILL);
    peer_close(pacer);

    struct peer *checker = start("");
    for (int i = 0; i <= WRITERS; i++) check_told(checker, drain(peers[i], (round * 4 + i) * 1000));
    int64_t revision = 0;
    for (doc reply; (reply = next_message(admin));)
        revision = at(reply, "3.revision") ? int_at(reply, "3.revision") : revision;
    doc status = call(checker, "status", "[]"), files = at(call(checker, "config_get", "[]"), "files");
    assert_true(int_at(status, "seq") >= seq && int_at(status, "seq") % 3 == 0 &&
                int_at(status, "config_revision") >= revision);
    assert_string_equal(text_at(files, "0.text"), text_at(files, "1.text"));
    assert_int_equal(int_at(status, "channels.0.since_us"), int_at(status, "channels.3.since_us"));
    assert_sound();
    peer_close(admin);
    peer_close(checker);
    process_end(server, SIGKILL);
}

TEST(nothing_acknowledged_or_broadcast_is_lost_and_no_move_is_torn) {
    const char *asked = getenv("CRASH_ROUNDS");
    int rounds = asked ? (int)strtol(asked, NULL, 10) : 24;
    for (int round = 0; round < rounds; round++) crash_once(round);
    const char *events = query_file("db", "SELECT count(*) FROM history");
    assert_true(strtol(events, NULL, 10) > 0);
    assert_string_equal(query_file("db", "SELECT max(seq) - min(seq) + 1 FROM history"), events);
    assert_string_equal(query_file("db", "SELECT count(*) FROM (SELECT 1 FROM history GROUP BY batch HAVING "
                                         "count(*) <> 3 OR min(frame) <> max(frame))"),
                        "0");
    assert_string_not_equal(query_file("db", "SELECT count(*) FROM history WHERE via = 'follow'"), "0");
    printf("%d kills; the last event has seq %s\n", rounds, query_file("db", "SELECT max(seq) FROM history"));
}

TEST(a_kill_at_each_write_of_a_migration_leaves_a_file_that_opens) {
    faults = faults_start();
    for (int point = 1; point == 1 || faults->struck; point++) {
        run(0, "rm -f db*");
        *faults = (struct faults){.countdown = point};
        /* A folder that is not there ends it just after the migration. */
        int status = process_end(spawn("--config missing"), 0);
        assert_int_equal(status, faults->struck ? 128 + SIGKILL : 2);
        struct process *next = daemon_start("");
        run(0, "gameflow set AI Works");
        assert_sound();
        process_end(next, SIGKILL);
    }
}

TEST(a_kill_at_each_write_of_the_migration_from_format_1_loses_nothing) {
    faults = faults_start();
    for (int point = 1; point == 1 || faults->struck; point++) {
        run(0, text("rm -f db*; cp '%s'/* . && mv database.db db", source_path("tests/fixtures/format-1")));
        *faults = (struct faults){.countdown = point};
        int status = process_end(spawn("--config missing"), 0);
        assert_int_equal(status, faults->struck ? 128 + SIGKILL : 2);
        assert_true(faults->struck || point > 1);
        struct process *next = daemon_start("");
        run(0, "gameflow history --json | cmp - history.jsonl");
        assert_string_equal(query_file("db", "PRAGMA user_version"), "2");
        assert_sound();
        process_end(next, SIGKILL);
    }
}

/* SQLite writes such a commit's pages early, then goes back over the log to mend it. */
TEST(a_commit_larger_than_the_page_cache_survives_a_kill) {
    for (int round = 0; round < 3; round++) {
        const char *comment = repeat(text("#%d", round), 1500000);
        call(start(""), "config_apply",
             text("[[{name: a.yaml, text: '%s'}, {name: b.yaml, text: '%s'}]]", comment, comment));
        process_end(server, SIGKILL);
        doc files = at(call(start(""), "config_get", "[]"), "files");
        assert_true(strcmp(text_at(files, "0.text"), comment) == 0);
        assert_true(strcmp(text_at(files, "1.text"), comment) == 0);
        assert_sound();
        process_end(server, SIGKILL);
    }
}

static const char small_save[] =
    "['{\"format\": \"gameflow-save\", \"version\": 1, \"channels\": {\"AI\": {}, "
    "\"UI\": {\"state\": \"PGX.Flow.UI.Saved\", \"stack\": [{}]}}}']";

/* A write, then a question and the answer that shows all of it done. */
static const char *const writes[][5] = {
    {"set", "[AI, New]", "get", "[AI]", "{state: PGX.Flow.AI.New}"},
    {"batch", "[parallel, [[UI, One], [AI, Two]]]", "status", "[]", "{seq: 4097}"},
    {"restore", small_save, "status", "[]",
     "{seq: 4097, channels: [{}, {stack: [null]}, {}, {state: null}, {}, {}, {}, {}]}"},
    {"reset", "[]", "runs", "[]", "{runs: [{}, {events: 8}]}"},
    {"mark", "[note]", "markers", "[]", "{markers: [{text: note}]}"},
    {"config_apply", "[[{name: a.yaml, text: 'channels: {AI: {redirects: {A: Renamed, B: Also}}}'}]]", "get",
     "[AI]", "{state: PGX.Flow.AI.Renamed, previous: PGX.Flow.AI.Also}"},
    {"prune", "[{keep_events: 2}]", "history", "[]", "{events: [{seq: 4094}, {}]}"},
    {"instance_delete", "[other]", "instances", "[]", "{instances: [{name: default}]}"},
};

static const char *everything(struct peer *peer) {
    static const char *const methods[] = {"status", "runs", "markers", "config_get"};
    const char *all = json(call(peer, "history", "[{newest: true, limit: 9}]"));
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        all = text("%s %s", all, json(call(peer, methods[i], "[]")));
    /* Without the stamp, which each start changes. */
    return timeless(text("%s %s", all, json(at(call(peer, "instances", "[]"), "instances"))));
}

/* One event short of a fold, so that the write has the most to undo. */
static struct peer *start_nearly_folding(const char *flags) {
    run(0, "rm -f db*");
    struct peer *peer = start(flags);
    call(peer, "hello", "[{instance: other}]");
    call(peer, "hello", "[{instance: default}]");
    churn(peer, 4094);
    call(peer, "set", "[UI, Ready]");
    return peer;
}

TEST(a_kill_at_each_write_of_each_kind_of_commit_leaves_all_of_it_or_none) {
    for (size_t kind = 0; kind < COUNT_OF(writes); kind++) {
        for (int point = 1, survived = false; !survived; point++) {
            struct peer *peer = start_nearly_folding("");
            const char *before = everything(peer);
            faults->countdown = point;
            send_call(peer, writes[kind][0], writes[kind][1]);
            survived = next_reply(peer) != NULL;
            process_end(server, SIGKILL);
            peer = start("");
            if (survived || strcmp(everything(peer), before) != 0)
                assert_matches(call(peer, writes[kind][2], writes[kind][3]), writes[kind][4]);
            assert_sound();
            process_end(server, SIGKILL);
        }
    }
}

/* Returns whether the fault struck the write, and then checks that all is as it was. */
static bool fail_once(struct peer *peer, struct peer *listener, const char *const *write, int error,
                      int point) {
    const char *before = everything(peer);
    *faults = (struct faults){.countdown = point, .error = error};
    send_call(peer, write[0], write[1]);
    doc reply = next_reply(peer);
    bool failed = !object_is_nil(at(reply, "2"));
    if (failed) {
        assert_int_equal(int_at(reply, "2.0"), RPC_STORAGE);
        assert_string_equal(everything(peer), before);
        call(listener, "get", "[AI]");
        assert_int_equal(listener->notes.len, 0);
    }
    *faults = (struct faults){0};
    return failed;
}

TEST(a_full_or_failing_disk_at_each_point_of_a_commit_changes_nothing_and_is_got_over) {
    for (size_t test = 0; test < 2 * COUNT_OF(writes); test++) {
        struct peer *peer = start_nearly_folding("--sync full"), *listener = peer_connect("socket");
        call(listener, "subscribe", "[]");
        int point = 1;
        while (fail_once(peer, listener, writes[test / 2], test % 2 ? EIO : ENOSPC, point)) point++;
        assert_true(point > 2); /* a write and a sync at least */
        peer_close(listener);
        call(peer, "set", "[Cameras, Works]");
        const char *after = timeless(json(call(peer, "status", "[]")));
        process_end(server, SIGKILL);
        assert_string_equal(timeless(json(call(start(""), "status", "[]"))), after);
        assert_sound();
        process_end(server, SIGKILL);
    }
}

TEST(every_request_since_a_failed_turns_first_write_gets_the_error) {
    struct peer *peer = start("");
    struct buffer turn = {0};
    call(peer, "set", "[AI, Stored]");
    pack_call(&turn, 1, "get", "[AI]");
    pack_call(&turn, 2, "set", "[AI, Lost]");
    pack_call(&turn, 3, "get", "[AI]");
    pack_call(&turn, 4, "set", "[AI, Lost]");
    *faults = (struct faults){.countdown = 1, .error = ENOSPC};
    send_bytes(peer, buffer_slice(&turn));
    buffer_free(&turn);
    assert_matches(next_reply(peer), "[1, 1, null, {state: PGX.Flow.AI.Stored}]");
    for (int id = 2; id <= 4; id++)
        assert_contains(json(next_reply(peer)),
                        text("[1,%d,[5,\"The database failed: database or disk is full.", id));
    assert_matches(call(peer, "refusals", "[]"), "{refusals: []}");
    assert_contains(run(5, "gameflow set AI Lost"), "Free some space");
    faults->struck = 0;
    assert_matches(call(peer, "set", "[AI, lost, {snapshot: true}]"), "{seq: 2}");
    assert_matches(call(peer, "get", "[AI]"), "{state: PGX.Flow.AI.lost, previous: PGX.Flow.AI.Stored}");
}

RUN_TESTS(CASE(nothing_acknowledged_or_broadcast_is_lost_and_no_move_is_torn),
          CASE(a_kill_at_each_write_of_a_migration_leaves_a_file_that_opens),
          CASE(a_kill_at_each_write_of_the_migration_from_format_1_loses_nothing),
          CASE(a_commit_larger_than_the_page_cache_survives_a_kill),
          CASE(a_kill_at_each_write_of_each_kind_of_commit_leaves_all_of_it_or_none),
          CASE(a_full_or_failing_disk_at_each_point_of_a_commit_changes_nothing_and_is_got_over),
          CASE(every_request_since_a_failed_turns_first_write_gets_the_error))
