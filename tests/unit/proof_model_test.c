/* Proofs of random rules, against a brute-force search of the reference model; and each way that they give,
 * on the service. SEED chooses other rules. */
#include "server/config/proof/proof.h"
#include "server/config/proof/route.h"
#include "tests/support/loading.h"
#include "tests/support/model_search.h"
#include "tests/support/story.h"

enum { NEVER, ALWAYS, QUESTIONS };

struct trial {
    struct model_rules model;
    struct model_goal goals[QUESTIONS];
    struct model_search search;
    const char *files[4];
    const struct rules *rules;
    struct proof proof;
    struct peer *game;
    size_t expected; /* findings */
};

static struct model_goal invent_goal(const struct model_rules *rules) {
    struct model_goal goal = {0};
    for (unsigned count = 1 + pick(2); count; count--) {
        int channel = model_pick_channel(), tag = model_pick_tag();
        goal.channels |= 1U << channel;
        goal.tags[channel] = rules->channels[channel].declared >> tag & 1 ? tag : NONE;
    }
    return goal;
}

static struct goal typed_goal(const struct trial *trial, const struct model_goal *wanted) {
    struct goal goal = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(wanted->channels >> channel & 1)) continue;
        const char *tag = wanted->tags[channel] == NONE ? "" : model_short_tag(wanted->tags[channel]);
        struct buffer problem = {0};
        if (!goal_read(&goal, trial->rules, slice_of(text("%s=%s", channel_words[channel], tag)), &problem))
            STOP("%s", buffer_text(&problem));
    }
    return goal;
}

static const char *full_tag(int channel, int tag) {
    return tag == NONE ? "" : text("PGX.Flow.%s.%s", channel_words[channel], model_short_tag(tag));
}

/* The service's clock stands still, so a timeout is brought about by restoring its channel as overdue. */
static void make_due(struct peer *game, int channel, int64_t after_us) {
    doc saved = at(parse(save_of(game)), text("channels.%s", channel_words[channel]));
    const char *save = text("{\"format\":\"gameflow-save\",\"version\":1,\"channels\":{\"%s\":"
                            "{\"state\":%s,\"stack\":%s,\"elapsed_us\":%" PRId64 "}}}",
                            channel_words[channel], json(at(saved, "state")),
                            at(saved, "stack") ? json(at(saved, "stack")) : "[]", after_us);
    succeeds(game, "restore", restoring(save, ""));
    host_pass(game->host, 0);
}

static struct model_state follow_way(struct peer *game, const struct way *way) {
    call(game, "reset", "[]");
    for (const struct way_step *step = way->steps; step < way->steps + way->count; step++) {
        const char *from = text("{expect: '%.*s'}", SLICE_ARG(step->from));
        if (step->kind == WAY_SET)
            succeeds(game, "set", text("[%d, %s, %s]", step->channel, step->to.ptr, from));
        if (step->kind == WAY_BACK) succeeds(game, "back", text("[%d, %s]", step->channel, from));
        if (step->kind == WAY_TIMEOUT) make_due(game, step->channel, step->after_us);
        model_count((const char *[]){"a set", "a back", "a timeout"}[step->kind]);
    }
    return model_read_snapshot(call(game, "status", "[]"));
}

/* Where the way ends on the service. It must be as short as the model's to there. */
static const struct model_node *end_of(struct trial *trial, const struct way *way) {
    struct model_state state = follow_way(trial->game, way);
    const char *key = model_key_of(&state, trial->search.channels);
    for (const struct model_node *node = trial->search.nodes;
         node < trial->search.nodes + trial->search.count; node++) {
        if (strcmp(node->key, key) != 0) continue;
        assert_int_equal(way->count, node->distance);
        return node;
    }
    STOP("the model never reaches %s", key);
}

/* The finding that the model expects. `target` is NULL for a timeout. */
static const struct flaw *expect(struct trial *trial, enum flaw_kind kind, int channel, const char *state,
                                 const char *target) {
    const struct list *flaws = &trial->proof.findings.kept[kind];
    trial->expected++;
    model_count(flaw_words[kind]);
    for (size_t i = 0; i < flaws->count; i++) {
        const struct flaw *flaw = flaws->items[i];
        if (flaw->channel != channel || !slice_is(flaw->state, state)) continue;
        if (target ? !flaw->is_timeout && slice_is(flaw->target, target) : flaw->is_timeout) return flaw;
    }
    STOP("the proof lacks: %s %s %s, for\n%s%s%s", flaw_words[kind], state, target ? target : "timeout",
         trial->files[0], trial->files[1], trial->files[2]);
}

/* If any node is marked, there is such a finding, and its way leads to one of the nearest. */
static void expect_nearest(struct trial *trial, const bool *marked, enum flaw_kind kind, int channel,
                           int state) {
    const struct model_search *search = &trial->search;
    int nearest = 0;
    while (nearest < search->count && !marked[nearest]) nearest++;
    if (nearest == search->count) return;
    const struct flaw *flaw = expect(trial, kind, channel, full_tag(channel, state), "");
    const struct model_node *end = end_of(trial, &flaw->way);
    assert_true(marked[end - search->nodes]);
    assert_int_equal(end->distance, search->nodes[nearest].distance);
}

static bool has_ended(const struct model_search *search, int node) {
    struct model model = {.rules = search->rules};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (search->channels >> channel & 1 &&
            model_policy_of(&model, channel, search->nodes[node].states[channel]).terminal)
            return true;
    return false;
}

static void check_questions(struct trial *trial) {
    const struct model_search *search = &trial->search;
    for (int question = 0; question < QUESTIONS; question++) {
        if (!(trial->goals[question].channels & search->channels)) continue;
        bool marked[MODEL_MOST_NODES] = {0};
        for (int i = 0; i < search->count; i++)
            marked[i] = model_meets(&search->nodes[i], &trial->goals[question]);
        if (question == ALWAYS) {
            model_mark_sources(search, marked);
            for (int i = 0; i < search->count; i++) marked[i] = !marked[i] && !has_ended(search, i);
        }
        expect_nearest(trial, marked, question == ALWAYS ? FLAW_ALWAYS : FLAW_NEVER, NO_CHANNEL, NONE);
    }
}

static void check_traps(struct trial *trial, int channel) {
    const struct model_search *search = &trial->search;
    bool can_change[MODEL_MOST_NODES] = {0}, marked[MODEL_MOST_NODES] = {0};
    for (int i = 0; i < search->count; i++) {
        const struct model_node *node = &search->nodes[i];
        for (int edge = 0; edge < node->edge_count; edge++)
            if (search->nodes[node->edges[edge]].states[channel] != node->states[channel])
                can_change[i] = true;
    }
    model_mark_sources(search, can_change);
    for (int state = NONE; state < MODEL_RULED_TAGS && can_change[0]; state++) {
        for (int i = 0; i < search->count; i++)
            marked[i] = search->nodes[i].states[channel] == state && !can_change[i] && !has_ended(search, i);
        expect_nearest(trial, marked, FLAW_TRAP, channel, state);
    }
}

static void check_exits(struct trial *trial, int channel, int state) {
    for (int target = 0; target <= MODEL_TIMEOUT; target++) {
        const struct model_exit *exit = &trial->search.exits[channel][state][target];
        if (!exit->first_tried || exit->has_passed) continue;
        const char *to = target == MODEL_TIMEOUT ? NULL : full_tag(channel, target);
        const struct flaw *flaw = expect(trial, FLAW_REFUSED, channel, full_tag(channel, state), to);
        const struct model_node *end = end_of(trial, &flaw->way);
        assert_int_equal(end->states[channel], state);
        assert_int_equal(end->distance, exit->first_tried->distance);
        if (to)
            assert_string_equal(text_at(call(trial->game, "set", text("[%d, %s]", channel, to)), "message"),
                                flaw->reasons.items[0]);
        else
            model_count("a refused timeout");
    }
}

static void check_channel(struct trial *trial, int channel) {
    check_traps(trial, channel);
    for (int tag = 0; tag < MODEL_RULED_TAGS; tag++) {
        check_exits(trial, channel, tag);
        bool is_reached = false;
        for (int i = 0; i < trial->search.count; i++)
            if (model_is_under(trial->search.nodes[i].states[channel], tag)) is_reached = true;
        if (trial->model.channels[channel].declared >> tag & 1 && !is_reached)
            expect(trial, FLAW_UNREACHED, channel, full_tag(channel, tag), "");
    }
}

/* `goto` joins the ways of separate groups, which must be as short as the one through their product. */
static void check_route(struct trial *trial) {
    const struct model_search *search = &trial->search;
    const struct model_goal *goal = &trial->goals[NEVER];
    if (!(goal->channels & search->channels)) return;
    struct state start = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        start.channels[channel].state = slice_of(full_tag(channel, search->nodes[0].states[channel]));
    struct route route = {0};
    struct search_budget budget = {.limit = LIMIT_COMBINATIONS};
    assert_int_equal(route_find(&route, trial->rules, &start, &trial->proof.never.goals[0], &budget), 0);
    const struct list *found = &trial->proof.findings.kept[FLAW_NEVER];
    assert_int_equal(route.hopeless != 0, found->count == 0);
    if (found->count) {
        assert_true(model_meets(end_of(trial, &route.way), goal));
        assert_int_equal(route.way.count, ((const struct flaw *)found->items[0])->way.count);
    }
    route_free(&route);
}

static void check_groups(struct trial *trial) {
    unsigned covered = 0;
    for (size_t i = 0; i < trial->proof.group_count; i++) {
        const struct proof_group *group = &trial->proof.groups[i];
        assert_true(model_search(&trial->search, &trial->model, group->channels));
        assert_int_equal(group->combinations, trial->search.count);
        covered |= group->channels;
        check_questions(trial);
        check_route(trial);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            if (!(group->channels >> channel & 1)) continue;
            assert_int_equal(group->channels,
                             model_group_of(&trial->model, trial->goals, QUESTIONS, channel));
            check_channel(trial, channel);
        }
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        assert_int_equal(covered >> channel & 1, trial->model.channels[channel].declared != 0);
    assert_int_equal(findings_count(&trial->proof.findings), trial->expected);
    if (trial->proof.group_count > 1) model_count("groups apart");
}

/* False if the rules are of no use: broken, or too large for the model. */
static bool try_rules(struct trial *trial) {
    model_invent_rules(&trial->model, "rules");
    if (model_initials_break_a_condition(&trial->model)) return false;
    for (int file = 0; file < 3; file++) trial->files[file] = read_file(text("rules/%d.yaml", file)).ptr;
    trial->rules = load_texts(trial->files).rules;
    trial->expected = 0;
    trial->proof = (struct proof){.budget.limit = MODEL_MOST_NODES, .never.count = 1, .always.count = 1};
    for (int i = 0; i < QUESTIONS; i++) trial->goals[i] = invent_goal(&trial->model);
    trial->proof.never.goals[0] = typed_goal(trial, &trial->goals[NEVER]);
    trial->proof.always.goals[0] = typed_goal(trial, &trial->goals[ALWAYS]);
    enum search_status status = proof_run(&trial->proof, trial->rules);
    assert_int_not_equal(status, SEARCH_NO_MEMORY);
    if (status == SEARCH_DONE) {
        /* Under the names that load_texts gave them, so that messages are the same. */
        for (int file = 0; file < 3; file++)
            write_file(text("named/%c.yaml", 'a' + file), trial->files[file]);
        assert_matches(apply_folder(trial->game, "named"), "{ok: true}");
        check_groups(trial);
    }
    proof_free(&trial->proof);
    return status == SEARCH_DONE;
}

static const char *first_unreached(void) {
    static const char cases[] =
        "never,always,trap,refused,unreached,a refused timeout,groups apart,a set,a back,a timeout";
    for (char **what = split(cases, ","); *what; what++)
        if (model_times_counted(*what) < 3) return *what;
    return NULL;
}

TEST(a_proof_finds_what_brute_force_finds_and_each_way_is_shortest_and_works_on_the_service) {
    struct trial *trial = scratch_memory(sizeof *trial);
    trial->game = peer_join(host_start(NULL), false);
    const char *wanted = getenv("PROOF_ROUNDS");
    int rounds = wanted ? (int)strtol(wanted, NULL, 10) : 45;
    for (int round = 0; round < rounds || first_unreached(); round++) {
        if (round == rounds + 1000) STOP("no rules reached this: %s", first_unreached());
        model_rule_channels(2 + (unsigned)round % 3, 1 + (unsigned)round % 5);
        while (!try_rules(trial)) continue;
    }
}

RUN_TESTS(CASE(a_proof_finds_what_brute_force_finds_and_each_way_is_shortest_and_works_on_the_service))
