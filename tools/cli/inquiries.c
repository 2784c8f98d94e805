#include "tools/cli/inquiries.h"

#include "proto/os/console.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/flaw_report.h"
#include "tools/cli/live_rules.h"
#include "tools/cli/prove.h"
#include "tools/cli/terminal.h"
#include "tools/cli/ways.h"

/* Standard error has notices too. */
static void print_failure(const char *message) {
    console_put(stdout, slice_of(message));
}

static int64_t chosen_revision(const struct cli *cli, gf_client *client) {
    if (FLAG(cli, revision)) return flag_count(cli, FLAG_revision);
    return INT_OF(ask(client, "config_status", NULL), "revision");
}

static void answer_findings(const struct cli *cli, gf_builder *out) {
    gf_client *client = session_for_server(cli);
    struct diagnostics diagnostics = {0};
    config_free(live_rules_check(client, chosen_revision(cli, client), &diagnostics));
    entry_diagnostics(out, "findings", &diagnostics);
    diagnostics_free(&diagnostics);
}

static void entry_way(gf_builder *out, const char *key, const struct way *way) {
    static const char *const words[] = {[WAY_SET] = "set", [WAY_BACK] = "back", [WAY_TIMEOUT] = "wait"};
    entry_list(out, key);
    for (size_t i = 0; i < way->count; i++) {
        const struct way_step *step = &way->steps[i];
        gf_build_map(out);
        entry_text(out, "op", words[step->kind]);
        entry_text(out, "channel", channel_words[step->channel]);
        entry_optional(out, "from", step->from);
        entry_optional(out, "tag", step->to);
        if (step->kind == WAY_TIMEOUT) entry_int(out, "after_us", step->after_us);
        gf_build_end(out);
    }
    gf_build_end(out);
}

/* The first of its goal's channels that the search was of. */
static int channel_asked_about(const struct proof *proof, const struct flaw *flaw) {
    const struct questions *questions = flaw->kind == FLAW_NEVER ? &proof->never : &proof->always;
    unsigned channels = questions->goals[flaw->question].channels & flaw->channels;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1) return channel;
    return NO_CHANNEL;
}

static void build_subject(const struct proof *proof, const struct flaw *flaw, gf_builder *out) {
    int channel = flaw->channel;
    slice state = flaw->state;
    if (channel == NO_CHANNEL) {
        channel = channel_asked_about(proof, flaw);
        if (channel != NO_CHANNEL) state = flaw->there.channels[channel].state;
    }
    if (channel != NO_CHANNEL) entry_text(out, "channel", channel_words[channel]);
    entry_list(out, "states");
    if (state.len) gf_build_text(out, state.ptr, state.len);
    if (flaw->target.len) gf_build_text(out, flaw->target.ptr, flaw->target.len);
    gf_build_end(out);
}

static void build_flaw(const struct proof *proof, const struct flaw *flaw, gf_builder *out) {
    gf_build_map(out);
    entry_text(out, "kind", flaw_words[flaw->kind]);
    entry_text(out, "message", flaw->message);
    build_subject(proof, flaw, out);
    flaw_build_grounds(flaw, out);
    entry_way(out, "way", &flaw->way);
    gf_build_end(out);
}

static void answer_proof(const struct cli *cli, gf_builder *out) {
    static struct proof proof;
    gf_client *client = session_for_server(cli);
    struct config *config = live_rules_load(client, chosen_revision(cli, client));
    sessions_close(); /* an instance cannot be deleted while it has a client */
    prove_or_fail(cli, &config->rules, &proof);
    entry_int(out, "combinations", (int64_t)proof.budget.spent);
    prove_build_claims(&proof, &config->rules, out);
    entry_int(out, "count", (int64_t)findings_count(&proof.findings));
    entry_list(out, "findings");
    for (int kind = 0; kind < FLAW_KINDS; kind++) {
        const struct list *flaws = &proof.findings.kept[kind];
        for (size_t i = 0; i < flaws->count; i++) build_flaw(&proof, flaws->items[i], out);
    }
    gf_build_end(out);
    proof_free(&proof);
    config_free(config);
}

static void read_start(const struct cli *cli, struct live_rules *live) {
    live->client = session_for_looking(cli);
    const gf_value *snapshot = FLAG(cli, at) ? snapshot_at(live->client, flag_count(cli, FLAG_at))
                                             : ask(live->client, "status", NULL);
    live->revision =
        FLAG(cli, revision) ? flag_count(cli, FLAG_revision) : INT_OF(snapshot, "config_revision");
    live->config = live_rules_load(live->client, live->revision);
    live_rules_take(live, snapshot);
    sessions_close();
    live->client = NULL;
}

static void answer_way(const struct cli *cli, gf_builder *out) {
    int channel = channel_argument(FLAG(cli, channel) ? FLAG(cli, channel) : "");
    const char *tag = FLAG(cli, to) ? FLAG(cli, to) : "";
    if (strchr(tag, ',')) fail(STATUS_USAGE, "'%s' is not a tag: it has a comma.", tag);
    struct live_rules live = {0};
    read_start(cli, &live);
    const struct rules *rules = &live.config->rules;
    struct buffer text = {0};
    struct goal goal = {0};
    struct route route = {0};
    buffer_printf(&text, "%s=%s", channel_words[channel], tag);
    if (text.failed) must_have(NULL);
    way_read_goal(&goal, rules, buffer_text(&text));
    way_find(&route, rules, &live.state, &goal);
    entry_bool(out, "found", !route.hopeless);
    entry_way(out, "steps", &route.way);
    if (route.hopeless) entry_text(out, "message", way_why_none(&route, rules, &goal).message);
    route_free(&route);
    buffer_free(&text);
    live_rules_free(&live);
}

int inquiries_answer(char **words) {
    static const struct {
        const char *name;
        void (*answer)(const struct cli *cli, gf_builder *out);
    } questions[] = {{"findings", answer_findings}, {"proof", answer_proof}, {"way", answer_way}};
    struct cli cli;
    on_failure(print_failure);
    cli_parse(words, &cli, false);
    FLAG(&cli, name) = "inspector";
    for (size_t i = 0; i < COUNT_OF(questions) && cli.count == 1; i++) {
        if (strcmp(cli.arguments[0], questions[i].name) != 0) continue;
        gf_builder *out = new_map();
        questions[i].answer(&cli, out);
        print_map(out);
        return STATUS_DONE;
    }
    fail(STATUS_USAGE, "This gameflow has no such answer. Install the one that came with the inspector.");
}
