/* After random moves, a mirror that is fed by events equals `status`, and so does a replay of the history.
 * SEED chooses another game. */
#include "tests/support/each_transport.h"
#include "tests/support/values.h"

#define CHANNELS 3

static const char *const configurations[] = {
    "channels:\n"
    "  Global:\n"
    "    initial: A\n"
    "    hold_while: {UI: [A, B]}\n"
    "    rules: {B: {stack: push, sets: {UI: C}}, C: {stack: clear}, D.X: {excludes: {Characters: A}}}\n"
    "  UI:\n"
    "    hold_while: {Characters: [C, D]}\n"
    "    rules: {C: {sets: {Characters: B}}, D: {default: D.Y}}\n",
    "channels:\n"
    "  Global:\n"
    "    initial: A\n"
    "    redirects: {E: B}\n"
    "    hold_while: {Characters: [A, B, E]}\n"
    "  UI:\n"
    "    redirects: {D.X: A}\n"};

static const char *const tags[] = {"A", "B", "C", "D", "D.X", "E"};

static void configure(gf_client *flow, const char *rules) {
    if (gf_config_apply(flow, &(gf_config_file){"flow.yaml", rules, 0}, 1, false, NULL))
        STOP("%s", gf_last_error(flow));
}

static gf_change random_change(void) {
    gf_change change = {.op = pick(3) ? GF_OP_SET : (gf_op)(1 + pick(2)),
                        .channel = (gf_channel)pick(CHANNELS)};
    if (change.op == GF_OP_BACK && !pick(3)) change.to = PICK(tags);
    if (change.op != GF_OP_SET) return change;
    gf_datum *data = scratch_memory(2 * sizeof *data);
    data[0] = gf_datum_int("n", pick(1000));
    data[1] = gf_datum_string("s", PICK(tags));
    change.tag = PICK(tags);
    change.push = pick(2);
    change.reenter = pick(2);
    change.data = data;
    change.data_count = pick(3);
    return change;
}

/* None of these asks for a snapshot, so the mirror has only the events to go by. */
static void move_at_random(gf_client *flow) {
    unsigned choice = pick(40);
    if (choice == 0) {
        configure(flow, PICK(configurations));
    } else if (choice == 1) {
        assert_int_equal(gf_call(flow, "reset", NULL, NULL), GF_OK);
    } else if (choice < 5) {
        char *save;
        assert_int_equal(gf_save_at(flow, 1 + pick((unsigned)gf_seq(flow)), &save), GF_OK);
        assert_int_equal(gf_restore_async(flow, save, &(gf_change_options){.channels = pick(8)}, NULL, NULL),
                         GF_OK);
        gf_free(save);
    } else {
        gf_change steps[3];
        for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = random_change();
        assert_int_equal(
            gf_batch_changes_async(flow, (gf_batch_mode)pick(2), steps, 1 + pick(3), NULL, NULL, NULL),
            GF_OK);
    }
}

static doc status_of(gf_client *flow) {
    gf_value *status;
    assert_int_equal(gf_status(flow, &status), GF_OK);
    defer(free, status);
    return (doc)status;
}

static void assert_mirrors(gf_client *flow, gf_channel channel, doc entry) {
    const gf_value *stack = (const gf_value *)at(entry, "stack"), *data = (const gf_value *)at(entry, "data");
    assert_string_equal(gf_current(flow, channel), text_at(entry, "state"));
    assert_string_equal(gf_previous(flow, channel), text_at(entry, "previous"));
    assert_int_equal(gf_stack_depth(flow, channel), gf_value_count(stack));
    for (size_t i = 0; i < gf_value_count(stack); i++)
        assert_string_equal(gf_stack_at(flow, channel, i), gf_value_string(gf_value_at(stack, i)));
    assert_int_equal(gf_data_count(flow, channel), gf_value_count(data));
    assert_int_equal(gf_data_int(flow, channel, "n"), int_at(entry, "data.n"));
    assert_string_equal(gf_data_string(flow, channel, "s"), text_at(entry, "data.s"));
    assert_int_equal(gf_is_held(flow, channel), object_bool(at(entry, "held")));
}

static void play_and_compare(gf_client *flow, int moves) {
    size_t deepest = 0, held_times = 0;
    configure(flow, configurations[0]);
    for (int move = 0; move < moves; move++) {
        move_at_random(flow);
        doc status = status_of(flow);
        gf_poll(flow);
        assert_int_equal(gf_seq(flow), int_at(status, "seq"));
        for (gf_channel channel = 0; channel < CHANNELS; channel++) {
            doc entry = at(status, text("channels.%d", channel));
            assert_mirrors(flow, channel, entry);
            if (gf_stack_depth(flow, channel) > deepest) deepest = gf_stack_depth(flow, channel);
            if (!gf_is_held(flow, channel)) continue;
            assert_int_equal(gf_elapsed_us(flow, channel), int_at(entry, "elapsed_us"));
            if (int_at(entry, "elapsed_us")) held_times++;
        }
    }
    assert_true(deepest >= 2 && held_times > 0);
}

ON_EACH(the_mirror_equals_status_after_random_moves) {
    play_and_compare(listener_open((gf_options){0}, embed)->client, 1000);
}

static gf_event *history_of(gf_client *flow, size_t *count) {
    gf_value *page;
    assert_int_equal(gf_history(flow, &(gf_history_options){.limit = 10000}, &page), GF_OK);
    defer(free, page);
    const gf_value *list = gf_value_get(page, "events");
    *count = gf_value_count(list);
    gf_event *events = scratch_memory(*count * sizeof *events);
    for (size_t i = 0; i < *count; i++) assert_true(gf_value_event(gf_value_at(list, i), &events[i]));
    return events;
}

ON_EACH(a_replay_of_the_history_passes_through_the_same_states) {
    gf_client *flow = listener_open((gf_options){0}, embed)->client;
    gf_client *copy = listener_open((gf_options){0}, &(gf_embed_options){0})->client;
    play_and_compare(flow, 400);
    size_t count;
    const gf_event *events = history_of(flow, &count);
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && events[end].batch && events[end].batch == events[first].batch) continue;
        assert_int_equal(gf_replay(copy, events + first, end - first, false), GF_OK);
        gf_value *then;
        assert_int_equal(gf_status_at(flow, events[end - 1].seq, &then), GF_OK);
        defer(free, then);
        for (gf_channel channel = 0; channel < CHANNELS; channel++)
            assert_mirrors(copy, channel, at((doc)then, text("channels.%d", channel)));
        first = end;
    }
    size_t copied;
    const gf_event *copies = history_of(copy, &copied);
    assert_int_equal(copied, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(copies[i].via, events[i].via);
        assert_int_equal(int_at((doc)copies[i].raw, "elapsed_us"), int_at((doc)events[i].raw, "elapsed_us"));
    }
}

static void count_stack(const gf_event *event, void *user) {
    struct listener *listener = user;
    listener->events++;
    assert_int_equal(gf_value_count(event->data), 16);
    assert_int_equal(gf_value_count(gf_value_get(event->raw, "stack_data")), listener->events % 33);
}

ON_EACH(the_largest_stacks_reach_a_game_that_skips_polls) {
    struct listener *game = listener_open((gf_options){0}, embed);
    gf_client *flow = game->client;
    gf_datum data[16];
    for (int i = 0; i < 16; i++) data[i] = gf_datum_string(text("%032d", i), repeat("x", 32));
    const gf_change_options push = {.push = true, .data = data, .data_count = 16};
    const char *name = repeat("S", 230);
    assert_int_equal(
        gf_set(flow, GF_UI, text("%s0", name), &(gf_change_options){.data = data, .data_count = 16}, NULL),
        GF_OK);
    listen_with(game, (gf_subscribe_options){.on_change = count_stack});
    const int sets = 5 * 33 - 1; /* several times what the queue holds */
    for (int i = 1; i <= sets; i++)
        assert_int_equal(gf_set(flow, GF_UI, text("%s%d", name, i % 33), &push, NULL), GF_OK);
    assert_int_equal(gf_stack_depth(flow, GF_UI), 32);
    POLL_UNTIL(game, game->events == sets);
    assert_string_equal(game->heard, "");
}

RUN_TESTS(ON_EACH_CASES(the_mirror_equals_status_after_random_moves),
          ON_EACH_CASES(a_replay_of_the_history_passes_through_the_same_states),
          ON_EACH_CASES(the_largest_stacks_reach_a_game_that_skips_polls))
