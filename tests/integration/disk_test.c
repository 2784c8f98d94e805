/* The simulated disk itself, on which other tests rest. */
#include "tests/support/faults.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <errno.h>

#define CAPACITY (300 * (int64_t)KIB)

static void fill_and_enlarge(struct faults *faults, struct peer *peer) {
    const char *mark = text("[%s]", repeat("m", 4000));
    faults->capacity = CAPACITY;
    doc reply = NULL;
    UNTIL(reply && !object_is_nil(at(reply, "2"))) {
        send_call(peer, "mark", mark);
        reply = next_reply(peer);
    }
    assert_int_equal(int_at(reply, "2.0"), RPC_STORAGE);
    assert_contains(text_at(reply, "2.1"), "full");
    assert_true(faults->refused > 0);
    assert_between(strtol(run(0, "du -cb db* | tail -n 1"), NULL, 10), CAPACITY / 2, CAPACITY);
    faults->capacity = 10 * CAPACITY;
    call(peer, "mark", mark);
}

TEST(a_daemons_files_together_stay_within_the_disks_size) {
    struct faults *faults = faults_start();
    process_await(process_start("exec gameflowd-faulty --socket socket --db db"), "ready\n");
    fill_and_enlarge(faults, peer_connect("socket"));
}

TEST(so_do_those_of_a_service_in_this_process) {
    struct faults *faults = faults_start_in_process();
    fill_and_enlarge(faults, peer_join(host_start("db"), false));
}

TEST(a_service_in_this_process_meets_a_fault_on_cue) {
    struct faults *faults = faults_start_in_process();
    struct peer *peer = peer_join(host_start("db"), false);
    call(peer, "set", "[AI, One]");
    *faults = (struct faults){.countdown = 1, .error = EIO};
    call_fails(peer, "set", "[AI, Two]", RPC_STORAGE);
    faults->struck = 0;
    assert_matches(call(peer, "set", "[AI, Two]"), "{seq: 2}");
}

RUN_TESTS(CASE(a_daemons_files_together_stay_within_the_disks_size),
          CASE(so_do_those_of_a_service_in_this_process),
          CASE(a_service_in_this_process_meets_a_fault_on_cue))
