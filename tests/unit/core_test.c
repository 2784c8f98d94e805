/* The service's core alone, with no session or request. */
#include "server/service/core/core.h"
#include "tests/support/peer.h"

static const struct moment start = {1800000000 * SECOND_US, SECOND_US};

struct heard {
    int64_t after, last; /* the events of the latest report */
    int commits;
};

static void hear_events(void *context, struct instance *instance, int64_t seq) {
    struct heard *heard = context;
    heard->after = seq;
    heard->last = instance->stored_seq;
}

static void hear_commit(void *context, bool stored) {
    struct heard *heard = context;
    if (stored) heard->commits++;
}

static struct core *open_with(struct core_listener listener, struct instance **instance) {
    struct fault fault;
    struct core *core =
        core_open(&(struct core_options){.store.path = ":memory:", .listener = listener}, start, &fault);
    assert_non_null(core);
    assert_int_equal(instances_create(core_instances(core), slice_of("game"), NO_SLICE, 0, instance),
                     CREATE_DONE);
    return core;
}

static void go_to(struct instance *instance, const char *tag) {
    struct change change = {.channel = 0, .tag = slice_of(tag)};
    const struct step *step;
    assert_int_equal(instance_step(instance, &(struct flow_command){.changes = &change, .count = 1}, &step),
                     STEP_DONE);
    assert_int_equal(step_event_count(step), 1);
    instance_take_step(instance);
}

TEST(an_instance_steps_with_no_one_listening) {
    struct instance *instance;
    struct core *core = open_with((struct core_listener){0}, &instance);
    core_set_time(core, (struct moment){start.wall_us + SECOND_US, start.steady_us + SECOND_US});
    go_to(instance, "Playing");
    core_end_turn(core);
    const struct record *stored = store_record(core_store(core), instance->timeline, 1);
    assert_non_null(stored);
    assert_int_equal(stored->time_us, start.wall_us + SECOND_US);
    core_close(core);
}

TEST(the_steps_of_a_turn_share_one_commit_and_are_reported_after_it) {
    struct heard heard = {0};
    struct instance *instance;
    struct core *core = open_with(
        (struct core_listener){.events_stored = hear_events, .commit_ended = hear_commit, .context = &heard},
        &instance);
    go_to(instance, "Loading");
    core_end_turn(core);
    heard = (struct heard){0};
    go_to(instance, "Playing");
    go_to(instance, "Paused");
    assert_int_equal(heard.commits, 0);
    assert_int_equal(instance->stored_seq, 1);
    core_end_turn(core);
    assert_int_equal(heard.commits, 1);
    assert_int_equal(heard.after, 1);
    assert_int_equal(heard.last, 3);
    core_close(core);
}

RUN_TESTS(CASE(an_instance_steps_with_no_one_listening),
          CASE(the_steps_of_a_turn_share_one_commit_and_are_reported_after_it))
