/* prove: can a player get stuck under these rules? */
#include "tools/cli/prove.h"

#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/flaw_report.h"
#include "tools/cli/junit.h"
#include "tools/cli/terminal.h"
#include "tools/cli/ways.h"
#include <stdio.h>

/* Of each kind, for a person. */
#define MOST_PRINTED 50

static void read_questions(const struct cli *cli, enum flag flag, const struct rules *rules,
                           struct questions *questions) {
    for (size_t i = 0; i < cli->given_count; i++) {
        if (cli->given[i].flag != flag) continue;
        if (questions->count == LIMIT_QUESTIONS)
            fail(STATUS_USAGE, "The limit is %d of %s. Ask the rest in another proof.", LIMIT_QUESTIONS,
                 flag_name(flag));
        way_read_goal(&questions->goals[questions->count++], rules, cli->given[i].value);
    }
}

void prove_or_fail(const struct cli *cli, const struct rules *rules, struct proof *proof) {
    read_questions(cli, FLAG_never, rules, &proof->never);
    read_questions(cli, FLAG_always, rules, &proof->always);
    proof->budget = way_budget();
    enum search_status status = proof_run(proof, rules);
    char advice[256] = "";
    if (status == SEARCH_TOO_LARGE)
        snprintf(
            advice, sizeof advice,
            "in %s, so nothing is proved. Link fewer channels, close open states, or clear stacks sooner.",
            way_channels(proof->groups[proof->group_count - 1].channels));
    way_end_search(status, advice);
}

static bool is_broken(const struct proof *proof, enum flaw_kind kind, size_t question) {
    const struct list *flaws = &proof->findings.kept[kind];
    for (size_t i = 0; i < flaws->count; i++)
        if (((const struct flaw *)flaws->items[i])->question == question) return true;
    return false;
}

typedef void claim_visitor(enum flaw_kind kind, const char *claim, void *context);

static void each_answered(const struct proof *proof, const struct rules *rules, enum flaw_kind kind,
                          claim_visitor *visit, void *context) {
    const struct questions *questions = kind == FLAW_NEVER ? &proof->never : &proof->always;
    for (size_t i = 0; i < questions->count; i++) {
        if (is_broken(proof, kind, i)) continue;
        struct buffer claim = {0};
        goal_write(&questions->goals[i], rules, &claim);
        buffer_add_text(&claim, kind == FLAW_NEVER ? " is never reached." : " stays within reach.");
        if (claim.failed) must_have(NULL);
        visit(kind, buffer_text(&claim), context);
        buffer_free(&claim);
    }
}

/* What was proved. */
static void each_claim(const struct proof *proof, const struct rules *rules, claim_visitor *visit,
                       void *context) {
    static const char *const claims[FLAW_KINDS] = {[FLAW_TRAP] = "No channel gets stuck.",
                                                   [FLAW_REFUSED] =
                                                       "Each allowed set and each timeout passes somewhere.",
                                                   [FLAW_UNREACHED] = "Each declared state is reached."};
    each_answered(proof, rules, FLAW_NEVER, visit, context);
    each_answered(proof, rules, FLAW_ALWAYS, visit, context);
    for (int kind = 0; kind < FLAW_KINDS; kind++)
        if (claims[kind] && !proof->findings.counts[kind]) visit((enum flaw_kind)kind, claims[kind], context);
}

static void print_claim(enum flaw_kind kind, const char *claim, void *unused) {
    (void)kind;
    (void)unused;
    print(STYLE_GOOD, "proved: ");
    print(STYLE_PLAIN, "%s\n", claim);
}

static void build_claim(enum flaw_kind kind, const char *claim, void *out) {
    (void)kind;
    gf_build_string(out, claim);
}

void prove_build_claims(const struct proof *proof, const struct rules *rules, gf_builder *out) {
    entry_list(out, "proved");
    each_claim(proof, rules, build_claim, out);
    gf_build_end(out);
}

static void add_claim_case(enum flaw_kind kind, const char *claim, void *unused) {
    (void)unused;
    junit_add(&(struct junit_case){.class_name = flaw_words[kind], .name = claim});
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_proof(const struct cli *cli, const struct config *config, const struct proof *proof) {
    const struct findings *findings = &proof->findings;
    for (int kind = 0; kind < FLAW_KINDS; kind++) {
        for (size_t i = 0; i < findings->kept[kind].count && i < MOST_PRINTED; i++)
            flaw_print(&(struct flaw_report){cli, config, findings->kept[kind].items[i]});
        if (findings->counts[kind] <= MOST_PRINTED) continue;
        print(STYLE_BAD, "%s: ", flaw_words[kind]);
        print(STYLE_PLAIN, "%zu more. --json lists up to %d.\n", findings->counts[kind] - MOST_PRINTED,
              FINDINGS_KEPT);
        print(STYLE_PLAIN, "\n");
    }
    each_claim(proof, &config->rules, print_claim, NULL);
    for (size_t i = 0; i < proof->group_count; i++) {
        const struct proof_group *group = &proof->groups[i];
        print(STYLE_DIM, "Explored %zu combination%s of %s.\n", group->combinations,
              plural(group->combinations), way_channels(group->channels));
    }
    if (!proof->group_count)
        print(STYLE_WARNING, "The rules declare no state, so there was nothing to explore.\n");
    print(STYLE_DIM,
          "Tried single sets, back and timeouts, whatever their durations. Not tried: revert, force, "
          "options and batches.\n");
    size_t count = findings_count(findings);
    if (count)
        print(STYLE_BAD, "%zu finding%s.\n", count, plural(count));
    else
        print(STYLE_GOOD, "No findings.\n");
}

static void print_proof_json(const struct cli *cli, const struct config *config, const struct proof *proof) {
    static const char *const untried[] = {"revert", "force", "options", "batches"};
    const struct findings *findings = &proof->findings;
    gf_builder *out = new_map();
    entry_bool(out, "ok", !findings_count(findings));
    entry_int(out, "combinations", (int64_t)proof->budget.spent);
    entry_list(out, "groups");
    for (size_t i = 0; i < proof->group_count; i++) {
        gf_build_map(out);
        entry_channels(out, "channels", proof->groups[i].channels);
        entry_int(out, "combinations", (int64_t)proof->groups[i].combinations);
        gf_build_end(out);
    }
    gf_build_end(out);
    entry_list(out, "not_tried");
    for (size_t i = 0; i < COUNT_OF(untried); i++) gf_build_string(out, untried[i]);
    gf_build_end(out);
    prove_build_claims(proof, &config->rules, out);
    entry_int(out, "count", (int64_t)findings_count(findings));
    entry_list(out, "findings");
    for (int kind = 0; kind < FLAW_KINDS; kind++)
        for (size_t i = 0; i < findings->kept[kind].count; i++)
            flaw_build(&(struct flaw_report){cli, config, findings->kept[kind].items[i]}, out);
    gf_build_end(out);
    print_map(out);
}

static void add_cases(const struct cli *cli, const struct config *config, const struct proof *proof) {
    each_claim(proof, &config->rules, add_claim_case, NULL);
    for (int kind = 0; kind < FLAW_KINDS; kind++) {
        const struct list *flaws = &proof->findings.kept[kind];
        for (size_t i = 0; i < flaws->count; i++)
            flaw_add_case(&(struct flaw_report){cli, config, flaws->items[i]});
    }
}

int command_prove(const struct cli *cli) {
    static struct proof proof;
    struct config *config = load_config_or_fail(cli->arguments[0]);
    prove_or_fail(cli, &config->rules, &proof);
    if (FLAG(cli, json))
        print_proof_json(cli, config, &proof);
    else
        print_proof(cli, config, &proof);
    if (FLAG(cli, junit)) add_cases(cli, config, &proof);
    int status = findings_count(&proof.findings) ? STATUS_NO : STATUS_DONE;
    proof_free(&proof);
    config_free(config);
    return status;
}
