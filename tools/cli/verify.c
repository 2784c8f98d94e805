/* verify: which recorded playthroughs would these rules break? */
#include "client/analysis/held_state.h"
#include "server/config/audit.h"
#include "server/config/config.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

static const char *const finding_words[] = {[FINDING_REFUSED] = "refused",
                                            [FINDING_MOVE] = "move",
                                            [FINDING_TIMEOUT] = "timeout",
                                            [FINDING_INITIAL] = "initial"};

struct report {
    bool json;
    struct audit audit;
    const char *path;
    gf_builder *differences; /* for JSON, which has the refusals first */
    int64_t refused, different, broken, entries, unexercised;
};

static void describe_refusal(const struct finding *finding, gf_builder *outcome) {
    const struct verdict *verdict = finding->verdict;
    const struct explanation *explanation = finding->explanation;
    entry_text(outcome, "code", code_words[verdict->code]);
    if (verdict->reason) entry_text(outcome, "reason", reason_words[verdict->reason]);
    gf_build_string(outcome, "message");
    gf_build_text(outcome, explanation->message.ptr, explanation->message.len);
    if (explanation->has_error_code) entry_int(outcome, "error_code", explanation->error_code);
    if (!explanation->is_ruling) return;
    entry_list(outcome, "rule");
    for (size_t i = 0; i < explanation->origin_count; i++)
        gf_build_string(outcome, explain_place(&explanation->origins[i]).text);
    gf_build_end(outcome);
}

static void describe_difference(const struct finding *finding, gf_builder *out) {
    entry_text(out, "kind", finding_words[finding->kind]);
    entry_text(out, "channel", channel_words[finding->channel]);
    const char *const keys[] = {"recorded", "would_be", "message"};
    const slice texts[] = {finding->recorded, finding->would_be, finding->message};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        gf_build_string(out, keys[i]);
        if (texts[i].len)
            gf_build_text(out, texts[i].ptr, texts[i].len);
        else
            gf_build_nil(out);
    }
}

static void describe_place(const struct report *report, const struct finding *finding, gf_builder *out) {
    entry_text(out, "recording", report->path);
    gf_build_string(out, "event");
    event_build(out, finding->event);
    gf_build_end(out);
}

static void print_finding(const struct finding *finding, void *context) {
    struct report *report = context;
    bool is_refusal = finding->kind == FINDING_REFUSED;
    if (!report->json) {
        print(STYLE_BOLD, "%s", report->path);
        print(STYLE_PLAIN, ": run %" PRId64 ", seq %" PRId64 ": ", finding->event->run, finding->event->seq);
        print(STYLE_BAD, "%s", is_refusal ? "refused" : "differs");
        print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(finding->message));
    } else if (is_refusal) {
        gf_builder *outcome = new_map();
        describe_refusal(finding, outcome);
        describe_place(report, finding, outcome);
        if (report->refused) putchar(',');
        print_built(outcome);
    } else {
        gf_build_map(report->differences);
        describe_difference(finding, report->differences);
        describe_place(report, finding, report->differences);
    }
    if (is_refusal)
        report->refused++;
    else
        report->different++;
}

static void begin_history(const struct cli *cli, struct pager *pager, struct audit *audit) {
    struct failure failure;
    struct run_summary run;
    struct held_state opening = {0};
    if (FLAG(cli, run)) {
        run = find_chosen_run(cli, pager->client);
        pager->filter.run = run.number;
    } else {
        if (run_summary_find_oldest(pager->client, &run, &failure)) fail_with(&failure);
    }
    if (held_state_load(&opening, pager->client, run.first_seq - 1, &failure)) fail_with(&failure);
    audit_begin(audit, &opening.state);
    held_state_free(&opening);
}

static void verify_file(const struct cli *cli, const char *path, struct report *report) {
    struct pager pager = {.client = session_on_file(cli, path)};
    int64_t findings_before = report->refused + report->different;
    report->path = path;
    begin_history(cli, &pager, &report->audit);
    for (struct event event; next_event(&pager, &event);) audit_event(&report->audit, &event);
    audit_end(&report->audit);
    if (report->refused + report->different > findings_before) report->broken++;
    pager_close(&pager);
    sessions_close();
}

static void print_unexercised(const struct coverage_entry *entry, void *context) {
    struct report *report = context;
    report->entries++;
    if (entry->exercised) return;
    if (report->json) {
        gf_builder *map = new_map();
        entry_text(map, "channel", channel_words[entry->channel]);
        entry_text(map, "from", entry->from);
        entry_text(map, "to", entry->to);
        entry_text(map, "file", entry->origin.file);
        entry_int(map, "line", entry->origin.line);
        gf_build_end(map);
        if (report->unexercised) putchar(',');
        print_built(map);
    } else {
        if (!report->unexercised) print(STYLE_WARNING, "Allowed, but exercised by no recording:\n");
        print(entry->channel, "  %s", channel_words[entry->channel]);
        print(STYLE_PLAIN, ": %s -> %s ", entry->from, entry->to);
        print(STYLE_DIM, "(%s:%u)\n", entry->origin.file, (unsigned)entry->origin.line);
    }
    report->unexercised++;
}

static void print_summary(const struct report *report, size_t files) {
    int style = report->broken ? STYLE_BAD : STYLE_GOOD;
    print(style, "%" PRId64 " of %" PRId64 " transitions would be refused", report->refused,
          report->audit.checked);
    if (report->different) print(style, " and %" PRId64 " states would differ", report->different);
    print(style,
          ", in %" PRId64 " of %zu recordings. They exercise %" PRId64 " of the %" PRId64 " allowed.\n",
          report->broken, files, report->entries - report->unexercised, report->entries);
}

int command_verify(const struct cli *cli) {
    if (!FLAG(cli, config) || (!cli->count && !FLAG(cli, db)))
        fail(STATUS_USAGE, "Usage: gameflow verify --config DIR FILE...");
    struct config *config = load_config_or_fail(FLAG(cli, config));
    struct report report = {.json = FLAG(cli, json) != NULL, .differences = must_have(gf_builder_new())};
    report.audit = (struct audit){.rules = &config->rules, .report = print_finding, .context = &report};
    gf_build_list(report.differences);
    size_t files = cli->count;
    if (FLAG(cli, db)) files++;
    if (report.json) fputs("{\"refused\":[", stdout);
    for (size_t i = 0; i < files; i++)
        verify_file(cli, i < cli->count ? cli->arguments[i] : FLAG(cli, db), &report);
    must_have(report.audit.failed ? NULL : config);
    bool is_ok = !report.refused && !report.different;
    if (report.json) fputs("],\"unexercised\":[", stdout);
    coverage_each(&report.audit.coverage, print_unexercised, &report);
    gf_build_end(report.differences);
    if (report.json) {
        fputs("],\"differences\":", stdout);
        print_built(report.differences);
        printf(",\"checked\":%" PRId64 ",\"ok\":%s}\n", report.audit.checked, is_ok ? "true" : "false");
    } else {
        gf_builder_free(report.differences);
        print_summary(&report, files);
    }
    audit_free(&report.audit);
    config_free(config);
    return is_ok ? STATUS_DONE : STATUS_NO;
}
