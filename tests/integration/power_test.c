/* Power loss. A workload runs once on a disk that records it; then the power is cut at many points of that
 * record, and what is left must be the database as it was after one of the requests. POWER_ROUNDS sets how
 * many random outcomes are tried at each point, and POWER_POINTS about how many points are picked at random.
 */
#include "tests/support/peer.h"
#include "tests/support/power_loss.h"
#include "tests/support/process.h"
#include <sys/stat.h>

#define MOST_STAGES 128

/* The database after a request, and how many steps the disk had taken when that was acknowledged. */
struct stage {
    uint64_t digest;
    size_t steps;
};

static struct workload {
    struct faults *faults;
    struct process *daemon;
    struct host *host;
    struct peer *peer;
    bool sync_full;
    struct stage stages[MOST_STAGES];
    size_t stage_count;
} work;

/* Of every event, marker and run, and the configuration. 0 if one cannot be read. */
static uint64_t digest(struct peer *peer) {
    static const char *const reads[][2] = {
        {"history", "[{limit: 10000}]"}, {"markers", "[]"}, {"config_get", "[]"}, {"runs", "[]"}};
    uint64_t hash = 1;
    /* A database whose creation was lost is made again, and then its empty run has another time. */
    send_call(peer, "status", "[]");
    doc seq = at(next_reply(peer), "3.seq");
    if (!seq) return 0;
    size_t count = object_int(seq) ? COUNT_OF(reads) : COUNT_OF(reads) - 1;
    for (size_t i = 0; i < count; i++) {
        peer->last_id = 0; /* so that equal answers are equal frames */
        send_call(peer, reads[i][0], reads[i][1]);
        slice reply = next_frame(peer);
        if (reply.len < 4 || memcmp(reply.ptr, "\x94\x01\x01\xc0", 4) != 0) return 0;
        assert_true(reply.len < 900 * KIB); /* a full page would leave events out */
        for (size_t at = 0; at < reply.len; at++) hash = hash * 1099511628211U + (unsigned char)reply.ptr[at];
    }
    return hash;
}

static void add_stage(size_t steps) {
    assert_true(work.stage_count < MOST_STAGES);
    struct stage stage = {digest(work.peer), steps};
    assert_true(stage.digest != 0);
    work.stages[work.stage_count++] = stage;
}

static void request(const char *method, const char *params) {
    call(work.peer, method, params);
    add_stage((size_t)work.faults->recorded);
}

static void start_daemon(void) {
    work.daemon = process_start(
        text("exec gameflowd-faulty --socket socket --db db --sync %s", work.sync_full ? "full" : "normal"));
    process_await(work.daemon, "ready\n");
    work.peer = peer_connect("socket");
}

static void begin(bool sync_full, bool in_process) {
    work = (struct workload){.faults = faults_start_in_process(), .sync_full = sync_full};
    work.faults->recording = true;
    if (in_process) {
        work.host =
            host_start_with((struct service_options){.store = {.path = "db", .sync_full = sync_full}});
        work.peer = peer_join(work.host, false);
    } else {
        start_daemon();
    }
    add_stage(0);
}

static void stop(int signal_number) {
    peer_close(work.peer);
    if (work.host)
        host_stop(work.host);
    else
        assert_int_equal(process_end(work.daemon, signal_number),
                         signal_number == SIGKILL ? 128 + SIGKILL : 0);
}

static void restart(int signal_number) {
    stop(signal_number);
    if (work.host) {
        host_restart(work.host);
        work.peer = peer_join(work.host, false);
    } else {
        start_daemon();
    }
}

static struct disk_record end(void) {
    stop(SIGTERM);
    work.faults->recording = false;
    struct disk_record record = disk_record_read();
    assert_int_equal(record.count, work.faults->recorded);
    return record;
}

/* ---- Workloads */

static void apply_comment(size_t size) {
    request("config_apply",
            text("[[{name: a.yaml, text: '# %zu %s'}]]", work.stage_count, repeat("x", size)));
}

static void set_a_few(void) {
    for (int i = 0; i < 3; i++) request("set", text("[UI, S%zu]", work.stage_count));
}

static long count_chunks(void) {
    return strtol(query_file("db", "SELECT count(*) FROM chunks"), NULL, 10);
}

/* Creation, each kind of write, a fold, a kill, a clean stop with its checkpoint, and pruning. */
static struct disk_record live_a_life(void) {
    set_a_few();
    request("mark", "[note]");
    apply_comment(3000);
    request("reset", "[]");
    restart(SIGKILL);
    for (int i = 0; i < 17; i++)
        request("batch", text("[sequential, [%s[AI, A], [AI, B]]]", repeat("[AI, A], [AI, B], ", 127)));
    long folded = count_chunks();
    assert_true(folded > 0);
    request("prune", "[{keep_events: 600}]");
    restart(SIGTERM);
    set_a_few();
    request("prune", "[{keep_events: 2}]");
    set_a_few();
    struct disk_record record = end();
    assert_between(count_chunks(), 0, folded / 2);
    return record;
}

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* Writes until the log is checkpointed, and then over the start of the old log. Returns the step at which the
 * last large write began. */
static size_t outgrow_the_log(void) {
    size_t began = 0;
    for (;;) {
        size_t steps = (size_t)work.faults->recorded;
        if (size_of("db") >= (off_t)(512 * KIB)) break;
        began = steps;
        apply_comment(800 * KIB);
        /* The daemon syncs its log in the background first, which takes as long as it takes. */
        UNTIL(size_of("db-wal") < (off_t)(16 * MIB) || size_of("db") >= (off_t)(512 * KIB))
        call(work.peer, "status", "[]");
    }
    apply_comment(100 * KIB);
    set_a_few();
    return began;
}

/* ---- Cuts */

struct tally {
    int cuts, unsound, lossy;
    const char *first_unsound, *first_lossy;
};

/* The latest stage that the files left in ./cut are at, or -1 and why not. */
static int stage_left(const char **why) {
    struct host *host = scratch_memory(sizeof *host);
    *host = (struct host){.options.store.path = "cut/db", .now = clock_now()};
    struct fault fault;
    if (service_open(&host->options, host->now, &host->service, &fault)) {
        *why = text("%s", fault.message);
        return -1;
    }
    struct peer *peer = peer_join(host, false);
    uint64_t found = digest(peer);
    send_call(peer, "set", "[Cameras, Works]");
    doc error = at(next_reply(peer), "2");
    peer_close(peer);
    host_stop(host);
    *why = object_is_nil(error) ? query_file("cut/db", "PRAGMA integrity_check") : json(error);
    if (strcmp(*why, "ok") != 0) return -1;
    *why = "it holds what it never held";
    int stage = (int)work.stage_count - 1;
    while (stage >= 0 && work.stages[stage].digest != found) stage--;
    return stage;
}

static void cut_once(struct disk_record record, size_t steps, enum power_loss loss, struct tally *tally) {
    power_cut(record, steps, loss, "cut");
    const char *why = NULL;
    int left = stage_left(&why), acknowledged = (int)work.stage_count - 1;
    while (work.stages[acknowledged].steps > steps) acknowledged--;
    tally->cuts++;
    if (left < 0) {
        if (!tally->unsound++) tally->first_unsound = text("after step %zu: %s", steps, why);
    } else if (left < acknowledged) {
        if (!tally->lossy++)
            tally->first_lossy = text("after step %zu: request %d, not %d", steps, left, acknowledged);
    }
}

/* Wherever the disk turns from one file or action to another, and at some points between. */
static bool is_worth_a_cut(struct disk_record record, size_t steps, long points_between) {
    if (steps == record.count) return true;
    const struct disk_operation *last = &record.steps[steps - 1].operation,
                                *next = &record.steps[steps].operation;
    if (last->action != next->action || strcmp(last->file, next->file) != 0) return true;
    return pick((unsigned)record.count) < points_between;
}

static long setting(const char *variable, long otherwise) {
    const char *asked = getenv(variable);
    return asked ? strtol(asked, NULL, 10) : otherwise;
}

static struct tally cut_from(struct disk_record record, size_t first, bool honest) {
    long rounds = setting("POWER_ROUNDS", 1), points_between = setting("POWER_POINTS", 4);
    struct tally tally = {0};
    for (size_t steps = first; steps <= record.count; steps++) {
        if (!is_worth_a_cut(record, steps, points_between)) continue;
        if (honest) cut_once(record, steps, LOSES_ALL, &tally);
        for (long i = 0; i < rounds; i++)
            cut_once(record, steps, honest ? LOSES_SOME : LOSES_SOME_THOUGH_SYNCED, &tally);
    }
    printf("%d cuts in %zu steps: %d lost acknowledged requests, %d were unsound\n", tally.cuts, record.count,
           tally.lossy, tally.unsound);
    return tally;
}

static void assert_promise_holds(struct disk_record record, size_t first) {
    struct tally tally = cut_from(record, first, true);
    if (tally.unsound) STOP("unsound %s", tally.first_unsound);
    if (work.sync_full && tally.lossy) STOP("lost %s", tally.first_lossy);
    /* Or the cuts would prove nothing about `full`. */
    if (!work.sync_full) assert_true(tally.lossy > 0);

    struct tally after_the_stop = {0};
    cut_once(record, record.count, LOSES_ALL, &after_the_stop);
    assert_int_equal(after_the_stop.lossy + after_the_stop.unsound, 0);
}

static void cut_a_life(bool sync_full) {
    begin(sync_full, false);
    assert_promise_holds(live_a_life(), 1);
}

static void cut_a_checkpoint(bool sync_full, bool in_process) {
    begin(sync_full, in_process);
    size_t first = outgrow_the_log();
    assert_promise_holds(end(), first);
}

TEST(with_sync_full_nothing_acknowledged_is_lost_from_creation_to_pruning) {
    cut_a_life(true);
}

TEST(with_sync_normal_the_last_requests_are_lost_but_the_file_is_sound) {
    cut_a_life(false);
}

TEST(with_sync_full_nothing_acknowledged_is_lost_in_the_daemons_checkpoint) {
    cut_a_checkpoint(true, false);
}

TEST(with_sync_normal_the_file_is_sound_in_the_daemons_checkpoint) {
    cut_a_checkpoint(false, false);
}

TEST(with_sync_full_an_embedded_service_loses_nothing_in_its_checkpoint) {
    cut_a_checkpoint(true, true);
}

TEST(with_sync_normal_an_embedded_services_file_is_sound_in_its_checkpoint) {
    cut_a_checkpoint(false, true);
}

TEST(a_disk_that_ignores_syncs_fails_these_checks) {
    begin(true, true);
    struct tally tally = cut_from(live_a_life(), 1, false);
    assert_true(tally.unsound > 0);
    assert_true(tally.lossy > 0);
}

RUN_TESTS(CASE(with_sync_full_nothing_acknowledged_is_lost_from_creation_to_pruning),
          CASE(with_sync_normal_the_last_requests_are_lost_but_the_file_is_sound),
          CASE(with_sync_full_nothing_acknowledged_is_lost_in_the_daemons_checkpoint),
          CASE(with_sync_normal_the_file_is_sound_in_the_daemons_checkpoint),
          CASE(with_sync_full_an_embedded_service_loses_nothing_in_its_checkpoint),
          CASE(with_sync_normal_an_embedded_services_file_is_sound_in_its_checkpoint),
          CASE(a_disk_that_ignores_syncs_fails_these_checks))
