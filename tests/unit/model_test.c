/* Random rules and calls, against the reference model in tests/support/model_*. SEED chooses other games, and
 * TRACE=1 prints their rules and calls. */
#include "tests/support/model_audit.h"

#define TWINS 2

struct game {
    struct host *host;
    struct model_rules rules;
    struct model_twin twins[TWINS];
    const char *saves[4];
};

static void trace(const char *what, const char *details) {
    if (getenv("TRACE")) fprintf(stderr, "%s %s\n", what, details);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void configure(struct game *game, struct peer *designer) {
    for (bool valid = false; !valid;) {
        struct model_rules *rules = scratch_memory(sizeof *rules);
        model_invent_rules(rules, "rules");
        valid = !model_initials_break_a_condition(rules);
        for (int file = 0; valid && file < 3; file++) trace("", read_file(text("rules/%d.yaml", file)).ptr);
        assert_matches(apply_folder(designer, "rules"), text("{ok: %s}", truth(valid)));
        if (valid) game->rules = *rules;
        if (!valid) model_count("initial states that break a condition");
    }
}

static const char *verdict_of(const char *refusal) {
    if (!refusal) return "code: success";
    model_count(refusal);
    if (strcmp(refusal, "redundant") == 0) return "code: redundant_state";
    const char *code = "validation_error";
    if (strcmp(refusal, "unexpected_state") == 0) code = "conflict";
    if (strstr("no_previous empty_stack empty_batch", refusal)) code = "invalid_context";
    return text("code: %s, reason: %s", code, refusal);
}

/* The question, if there is one, must foretell the change. */
static void check_call(struct model_twin *twin, const char *question, const char *method, const char *params,
                       const char *verdict) {
    trace(text("%s: %s", twin->name, method), params);
    if (question) assert_matches(call(twin->peer, question, params), text("{%s}", verdict));
    assert_matches(call(twin->peer, method, params),
                   text("{%s, seq: %" PRId64 "}", verdict, twin->model.state.seq));
}

static struct model_change invent_change(const struct model *model, enum model_op op) {
    static const char *const data[] = {"{\"track\":3}", "{\"why\":\"a \\\"b\\\", é\",\"ok\":false}",
                                       "{\"gap\":-0.5}"};
    struct model_change change = {.op = op, .channel = model_pick_channel(), .tag = model_pick_tag()};
    int current = model->state.channels[change.channel].now.state;
    change.expects = !pick(8);
    change.expected = pick(2) ? current : (int)pick(MODEL_RULED_TAGS + 1) - 1;
    if (op == MODEL_BACK && pick(3)) change.tag = NONE;
    if (op != MODEL_SET) return change;
    change.push = !pick(3);
    change.reenter = !pick(6);
    if (change.reenter && current != NONE && pick(2)) change.tag = current;
    if (!pick(3)) change.data = PICK(data);
    return change;
}

static const char *options_of(const struct model_change *change) {
    const char *options = "";
    if (change->expects)
        options = text("expect: '%s', ", change->expected == NONE ? "" : model_short_tag(change->expected));
    if (change->op == MODEL_BACK && change->tag != NONE)
        options = text("%sto: %s, ", options, model_short_tag(change->tag));
    if (change->push) options = text("%spush: true, ", options);
    if (change->reenter) options = text("%sreenter: true, ", options);
    if (change->data) options = text("%sdata: %s, ", options, change->data);
    return options;
}

static const char *const methods[] = {"set", "revert", "back"};
static const char *const questions[] = {"can_change", "can_revert", "can_back"};

static void check_change(struct model_twin *twin, const struct model_change *change) {
    const char *params = text("[%d, {%s}]", change->channel, options_of(change));
    if (change->op == MODEL_SET)
        params = text("[%d, %s, {%sforce: %s}]", change->channel, model_short_tag(change->tag),
                      options_of(change), truth(change->force));
    check_call(twin, questions[change->op], methods[change->op], params,
               verdict_of(model_change(&twin->model, change)));
}

static enum model_op pick_op(void) {
    static const enum model_op ops[] = {MODEL_SET, MODEL_SET, MODEL_SET, MODEL_SET, MODEL_REVERT, MODEL_BACK};
    return PICK(ops);
}

static void play_change(struct game *game, struct model_twin *twin) {
    (void)game;
    struct model_change change = invent_change(&twin->model, pick_op());
    change.force = change.op == MODEL_SET && !pick(5);
    check_change(twin, &change);
}

static const char *step_of(const struct model_change *step) {
    const char *options = options_of(step), *tag = model_short_tag(step->tag);
    if (step->op != MODEL_SET)
        return text("{op: %s, channel: %d, %s}", methods[step->op], step->channel, options);
    if (!*options && pick(2)) return text("[%d, %s]", step->channel, tag);
    return text("{%schannel: %d, tag: %s, %s}", pick(2) ? "op: set, " : "", step->channel, tag, options);
}

static void check_batch(struct model_twin *twin, struct model_change *steps, int count, bool force) {
    bool parallel = pick(2), skip = !pick(3);
    int64_t before = twin->model.state.seq;
    const char *list = "";
    for (int i = 0; i < count; i++) {
        steps[i].force = force && steps[i].op == MODEL_SET;
        list = text("%s%s, ", list, step_of(&steps[i]));
    }
    int failed_at;
    const char *verdict = verdict_of(model_batch(&twin->model, steps, count, parallel, skip, &failed_at));
    if (failed_at != NONE) verdict = text("%s, failed_at: %d", verdict, failed_at);
    if (twin->model.state.seq > before) model_count(parallel ? "a parallel batch" : "a sequential batch");
    check_call(twin, "can_batch", "batch",
               text("[%s, [%s], {skip_redundant: %s, force: %s}]", parallel ? "parallel" : "sequential", list,
                    truth(skip), truth(force)),
               text("%s, applied: %" PRId64, verdict, twin->model.state.seq - before));
}

/* At times a step asks for what the step before it has just brought about. */
static void play_batch(struct game *game, struct model_twin *twin) {
    (void)game;
    struct model_change steps[4];
    struct model trial = twin->model;
    int count = pick(40) ? 1 + (int)pick(COUNT_OF(steps)) : 0;
    for (int i = 0; i < count; i++) {
        steps[i] = invent_change(&trial, pick_op());
        const struct model_event *last = &trial.events[trial.state.seq];
        if (trial.state.seq > twin->model.state.seq && steps[i].op == MODEL_SET && last->to != NONE &&
            !pick(3)) {
            steps[i].channel = last->channel;
            steps[i].tag = last->to;
        }
        model_change(&trial, &steps[i]);
    }
    check_batch(twin, steps, count, !pick(5));
}

static void play_deep_stack(struct game *game, struct model_twin *twin) {
    (void)game;
    struct model_change steps[MODEL_TAGS - MODEL_RULED_TAGS];
    int channel = model_pick_channel(), count = (int)(COUNT_OF(steps) - pick(6));
    for (int i = 0; i < count; i++)
        steps[i] = (struct model_change){.channel = channel, .tag = MODEL_RULED_TAGS + i, .push = true};
    check_batch(twin, steps, count, true);
}

/* Forced, so that few fail and the history soon grows long. */
static void play_burst(struct model_twin *twin) {
    struct model_change steps[24];
    struct model trial = twin->model;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        do {
            steps[i] = invent_change(&trial, MODEL_SET);
            steps[i].force = true;
        } while (model_change(&trial, &steps[i]));
    }
    check_batch(twin, steps, COUNT_OF(steps), true);
}

static void play_allowed(struct game *game, struct model_twin *twin) {
    (void)game;
    model_audit_allowed(twin, model_pick_channel());
}

static void play_save(struct game *game, struct model_twin *twin) {
    const char *save = text_at(call(twin->peer, "save", "[]"), "save");
    model_assert_save(save, &twin->model.state, "save");
    int64_t kept = twin->model.state.seq - twin->first_seq + 1;
    if (kept && pick(2))
        save = text_at(
            call(twin->peer, "save", text("[{at: %" PRId64 "}]", twin->first_seq + pick((unsigned)kept))),
            "save");
    PICK(game->saves) = save;
}

/* The save may be of the other instance, and of other rules. */
static void play_restore(struct game *game, struct model_twin *twin) {
    const char *save = PICK(game->saves), *option = "";
    if (!save) return;
    unsigned channels = 0xFF;
    if (pick(2)) {
        int first = model_pick_channel(), second = (int)pick(CHANNEL_COUNT);
        channels = 1U << first | 1U << second;
        option = text("channels: [%d, %s]", first, channel_words[second]);
    }
    bool force = !pick(3);
    struct model_state saved = model_read_save(save);
    const char *refusal = model_restore(&twin->model, &saved, channels, force);
    if (refusal) model_count("a refused restore");
    check_call(twin, NULL, "restore", text("['%s', {force: %s, %s}]", save, truth(force), option),
               verdict_of(refusal));
}

static void play_reset(struct game *game, struct model_twin *twin) {
    (void)game;
    trace(twin->name, "reset");
    call(twin->peer, "reset", "[]");
    model_reset(&twin->model);
}

static void play_prune(struct game *game, struct model_twin *twin) {
    (void)game;
    trace(twin->name, "prune");
    model_audit_prune(twin);
}

/* Most end exactly on some timeout's moment, sooner or later. */
static int64_t pass_model_time(struct game *game) {
    static const int64_t spans[] = {1, 249999, 250000, 250000, 500000, 750000, 1000000, 4000000};
    int64_t span_us = PICK(spans);
    trace("pass", text("%" PRId64, span_us));
    for (int i = 0; i < TWINS; i++)
        model_pass_time(&game->twins[i].model.state, game->host->now.wall_us + span_us);
    return span_us;
}

static void audit_all(struct game *game) {
    for (int i = 0; i < TWINS; i++) model_fire_timeouts(&game->twins[i].model);
    for (int i = 0; i < TWINS; i++) model_audit_present(&game->twins[i]);
}

/* Without the end of a turn, the next request finds the timeouts due. */
static void play_time(struct game *game, struct model_twin *twin) {
    int64_t span_us = pass_model_time(game);
    if (pick(2)) {
        host_pass(game->host, span_us);
    } else {
        game->host->now.wall_us += span_us;
        game->host->now.steady_us += span_us;
        model_fire_timeouts(&twin->model);
        play_change(game, twin);
    }
    audit_all(game);
}

static void play_configure(struct game *game, struct model_twin *twin) {
    configure(game, twin->peer);
    for (int i = 0; i < TWINS; i++) model_adopt_rules(&game->twins[i].model);
    audit_all(game);
}

/* The machine starts again too, and its steady clock with it. */
static void play_restart(struct game *game, struct model_twin *twin) {
    (void)twin;
    trace("restart", "");
    for (int i = 0; i < TWINS; i++) peer_close(game->twins[i].peer);
    host_stop(game->host);
    game->host->now.wall_us += pass_model_time(game);
    game->host->now.steady_us = (1 + pick(2000)) * SECOND_US;
    host_restart(game->host);
    for (int i = 0; i < TWINS; i++) {
        struct model *model = &game->twins[i].model;
        int64_t before = model->state.seq;
        memset(model->noted, 0, sizeof model->noted);
        model_fire_timeouts(model);
        if (model->state.seq > before) model_count("a timeout that came due while down");
        model_twin_join(&game->twins[i], game->host);
    }
    audit_all(game);
}

static void play_step(struct game *game, bool hurried) {
    static const struct {
        unsigned weight;
        void (*play)(struct game *game, struct model_twin *twin);
    } plays[] = {{170, play_change}, {70, play_batch},     {2, play_deep_stack}, {25, play_allowed},
                 {15, play_save},    {20, play_restore},   {5, play_reset},      {2, play_prune},
                 {75, play_time},    {10, play_configure}, {6, play_restart}};
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(plays); i++) total += plays[i].weight;
    size_t chosen = 0;
    for (unsigned lot = pick(total); lot >= plays[chosen].weight; chosen++) lot -= plays[chosen].weight;
    struct model_twin *twin = &game->twins[pick(4) ? 0 : 1];
    if (hurried && !pick(5))
        play_burst(twin);
    else
        plays[chosen].play(game, twin);
    model_fire_timeouts(&twin->model);
    model_audit_present(twin);
}

/* Until the first instance has so many events. */
static void play_game(const char *db, int64_t events) {
    struct game *game = scratch_memory(sizeof *game);
    game->host = host_start(db);
    struct peer *designer = peer_join(game->host, false);
    configure(game, designer);
    peer_close(designer);
    model_twin_start(&game->twins[0], game->host, "server", &game->rules);
    model_twin_start(&game->twins[1], game->host, "client", &game->rules);
    while (game->twins[0].model.state.seq < events) play_step(game, events > 1000);
    if (pick(2)) play_restart(game, NULL);
    for (int i = 0; i < TWINS; i++) {
        model_audit_past(&game->twins[i]);
        model_audit_replay(&game->twins[i]);
        peer_close(game->twins[i].peer);
    }
    host_stop(game->host);
}

/* NULL once the games have reached each kind of event, each refusal and each of the rules' cases. */
static const char *first_unreached(void) {
    static const char cases[] =
        "set,force,revert,initial,rename,back,restore,reenter,follow,timeout,"
        "redundant,undeclared,unexpected_state,terminal,not_allowed,vetoed,endless,condition,no_previous,"
        "revert_forbidden,empty_stack,stack_full,empty_batch,"
        "always_allow,closed,default,requires,excludes,a condition that was already broken,"
        "initial states that break a condition,"
        "a refused follow-up,sets of a re-entry,sets of a state that was left,a step that a follow-up did,"
        "a parallel batch,a sequential batch,"
        "push,stack: push,stack: clear,unwinding,back past an entry,back to no state,back to data and time,"
        "data that a revert brings back,a redirected stack,"
        "a held timeout,a push by a timeout,a timeout to the current state,"
        "a timeout that was refused at first,a timeout that came due while down,"
        "a refused restore,pruning";
    for (char **what = split(cases, ","); *what; what++)
        if (!model_times_counted(*what)) return *what;
    return NULL;
}

TEST(the_service_agrees_with_the_model_on_the_present_and_on_every_moment_of_the_past) {
    /* The store packs its newest events into chunks after 4,096. */
    play_game("long", 4500);
    for (int round = 0; round < 6 || first_unreached(); round++) {
        if (round == 200) STOP("no game reached this: %s", first_unreached());
        play_game(text("db%d", round), 200);
    }
}

RUN_TESTS(CASE(the_service_agrees_with_the_model_on_the_present_and_on_every_moment_of_the_past))
