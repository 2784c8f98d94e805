/* The model and the step function, with no service. */
#include "proto/model/state_texts.h"
#include "server/config/config.h"
#include "server/flow/step.h"
#include "tests/support/check.h"

enum { GLOBAL, UI, AI = 3 };

static void free_config(void *config) {
    config_free(config);
}

static const struct rules *rules_of(const char *yaml) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("flow.yaml"), slice_of(yaml), &diagnostics);
    struct config *config = config_load(&files, false, &diagnostics);
    assert_int_equal(diagnostics.errors, 0);
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    defer(free_config, config);
    return &config->rules;
}

struct game {
    struct state state;
    struct state_texts texts;
    struct step step;
};

static void free_game(void *context) {
    struct game *game = context;
    state_texts_free(&game->texts);
    step_free(&game->step);
}

static struct game *new_game(void) {
    struct game *game = scratch_memory(sizeof *game);
    game->state.run = 1;
    defer(free_game, game);
    return game;
}

static void assert_same_state(const struct state *a, const struct state *b) {
    assert_true(a->seq == b->seq && a->run == b->run && a->time_us == b->time_us);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        assert_true(slice_equal(a->channels[channel].state, b->channels[channel].state));
        assert_true(slice_equal(a->channels[channel].previous, b->channels[channel].previous));
        assert_int_equal(a->channels[channel].since_us, b->channels[channel].since_us);
    }
}

/* Returns the events in words. They alone, with no rules, must lead to the step's own result. */
static const char *play(struct game *game, const struct rules *rules, struct flow_command command) {
    struct step *step = &game->step;
    assert_int_equal(flow_step(rules, &game->state, &command, game->state.time_us + 10, step), 0);
    struct state folded = game->state;
    const char *story = "";
    for (size_t i = 0; i < step_event_count(step); i++) {
        const struct event *event = &step_events(step)[i];
        assert_int_equal(event->seq, folded.seq + 1);
        state_apply(&folded, event);
        story =
            text("%s%s%s:%.*s", story, i ? " " : "", kind_words[event->kind], SLICE_ARG(tag_leaf(event->to)));
    }
    state_amend(&folded, &step->amends);
    assert_same_state(&folded, &step->after);
    assert_true(state_texts_assign(&game->texts, &game->state, &step->after));
    return story;
}

#define SET(which, name) ((struct change){.channel = (which), .tag = slice_of(name)})
#define CHANGES(...)                                                                                         \
    .changes = (struct change[]){__VA_ARGS__},                                                               \
    .count = sizeof((struct change[]){__VA_ARGS__}) / sizeof(struct change)

#define MENU "channels: {Global: {initial: Menu, rules: {Menu: {allow: Loading}}}}"

TEST(a_step_gives_events_and_a_verdict_and_changes_nothing_else) {
    const struct rules *rules = rules_of(MENU);
    struct game *game = new_game();
    assert_string_equal(play(game, rules, (struct flow_command){.kind = COMMAND_START}), "initial:Menu");
    struct state before = game->state;
    struct flow_command load = {CHANGES(SET(GLOBAL, "loading"))};
    assert_int_equal(flow_step(rules, &game->state, &load, 99, &game->step), 0);
    assert_same_state(&game->state, &before);
    assert_int_equal(game->step.after.channels[GLOBAL].since_us, 99);
    assert_true(game->step.deadline_us == NO_DEADLINE);

    assert_string_equal(play(game, rules, (struct flow_command){CHANGES(SET(GLOBAL, "Credits"))}), "");
    assert_int_equal(game->step.verdict.reason, REASON_NOT_ALLOWED);
    assert_string_equal(play(game, rules, load), "set:Loading");
}

TEST(a_refused_batch_keeps_its_earlier_steps_unless_it_is_parallel) {
    const struct rules *rules = rules_of(MENU);
    struct game *game = new_game();
    play(game, rules, (struct flow_command){.kind = COMMAND_START});
    struct flow_command batch = {CHANGES(SET(UI, "Hud"), SET(GLOBAL, "Credits"), SET(AI, "Idle")),
                                 .parallel = true};
    assert_string_equal(play(game, rules, batch), "");
    assert_int_equal(game->step.judged, 2);
    batch.parallel = false;
    assert_string_equal(play(game, rules, batch), "set:Hud");
    assert_int_equal(game->step.verdict.code, CODE_VALIDATION_ERROR);
}

TEST(new_rules_move_a_channel_whose_root_has_gone_and_amend_what_it_came_from) {
    struct game *game = new_game();
    play(game, rules_of(MENU), (struct flow_command){CHANGES(SET(UI, "Old"), SET(UI, "Hud"))});
    const struct rules *moved = rules_of("channels: {UI: {root: Game.UI, initial: Home}}");
    assert_string_equal(play(game, moved, (struct flow_command){.kind = COMMAND_ADOPT_RULES}), "rename:Home");
    assert_int_equal(game->step.amends.channels, 1U << UI);
    assert_int_equal(game->state.channels[UI].previous.len, 0);
    play(game, moved, (struct flow_command){.kind = COMMAND_NEW_RUN});
    assert_true(game->state.run == 2 && game->state.seq == 3 + CHANNEL_COUNT);
}

TEST(a_state_that_keeps_its_texts_outlives_its_events_in_bounded_memory) {
    struct game *game = new_game();
    struct state borrowed = game->state;
    for (int64_t seq = 1; seq <= 5000; seq++) {
        const char *to = text("%s%u", repeat("x", pick(250)), pick(1000));
        char passing[LIMIT_NAME + 1];
        int channel = (int)pick(CHANNEL_COUNT);
        struct event event = {
            .seq = seq, .time_us = seq, .channel = channel, .kind = (enum kind)pick(KIND_COUNT)};
        event.from = borrowed.channels[channel].state;
        event.to = slice_of(to);
        state_apply(&borrowed, &event);

        event.from = game->state.channels[channel].state;
        event.to = (slice){memcpy(passing, to, strlen(to) + 1), strlen(to)};
        assert_true(state_texts_apply(&game->texts, &game->state, &event));
        memset(passing, '!', sizeof passing);
        assert_same_state(&game->state, &borrowed);
        assert_string_equal(game->state.channels[channel].state.ptr, to);
    }
    assert_between(game->texts.used.capacity + game->texts.spare.capacity, 1, 64 * KIB);
}

RUN_TESTS(CASE(a_step_gives_events_and_a_verdict_and_changes_nothing_else),
          CASE(a_refused_batch_keeps_its_earlier_steps_unless_it_is_parallel),
          CASE(new_rules_move_a_channel_whose_root_has_gone_and_amend_what_it_came_from),
          CASE(a_state_that_keeps_its_texts_outlives_its_events_in_bounded_memory))
