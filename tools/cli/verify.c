/* verify: which recorded playthroughs would these rules break? */
#include "server/config/audit.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

struct report {
    bool json;
    struct audit audit;
    int64_t checked, refused, broken, entries, unexercised;
};

static void describe_refusal(const struct audit *audit, gf_builder *outcome) {
    const struct verdict *verdict = &audit->step.verdict;
    const struct explanation *explanation = &audit->explanation;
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

static void print_refused(struct report *report, const char *path, const struct event *event) {
    if (report->json) {
        gf_builder *outcome = new_map();
        describe_refusal(&report->audit, outcome);
        entry_text(outcome, "recording", path);
        gf_build_string(outcome, "event");
        event_build(outcome, event);
        gf_build_end(outcome);
        if (report->refused) putchar(',');
        print_built(outcome);
        return;
    }
    print(STYLE_BOLD, "%s", path);
    print(STYLE_PLAIN, ": run %" PRId64 ", seq %" PRId64 ": ", event->run, event->seq);
    print(STYLE_BAD, "refused");
    print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(buffer_slice(&report->audit.scratch)));
}

static void verify_file(const struct cli *cli, const char *path, struct report *report) {
    struct pager pager = {.client = session_on_file(cli, path)};
    if (FLAG(cli, run)) pager.filter.run = find_chosen_run(cli, pager.client).number;
    int64_t refused_before = report->refused;
    for (struct event event; next_event(&pager, &event);) {
        if (event.kind != KIND_SET && event.kind != KIND_REVERT) continue;
        report->checked++;
        if (audit_event(&report->audit, &event)) continue;
        print_refused(report, path, &event);
        report->refused++;
    }
    if (report->refused > refused_before) report->broken++;
    pager_close(&pager);
    sessions_close();
}

static void print_unexercised(const struct audit_entry *entry, void *context) {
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

int command_verify(const struct cli *cli) {
    if (!FLAG(cli, config) || (!cli->count && !FLAG(cli, db)))
        fail(STATUS_USAGE, "Usage: gameflow verify --config DIR FILE...");
    struct config *config = load_config_or_fail(FLAG(cli, config));
    struct report report = {.json = FLAG(cli, json) != NULL, .audit.rules = &config->rules};
    size_t files = cli->count;
    if (FLAG(cli, db)) files++;
    if (report.json) fputs("{\"refused\":[", stdout);
    for (size_t i = 0; i < files; i++)
        verify_file(cli, i < cli->count ? cli->arguments[i] : FLAG(cli, db), &report);
    must_have(report.audit.arena.failed ? NULL : config);
    if (report.json) fputs("],\"unexercised\":[", stdout);
    audit_each_entry(&report.audit, print_unexercised, &report);
    if (report.json)
        printf("],\"checked\":%" PRId64 ",\"ok\":%s}\n", report.checked, report.refused ? "false" : "true");
    else
        print(report.refused ? STYLE_BAD : STYLE_GOOD,
              "%" PRId64 " of %" PRId64 " transitions would be refused, in %" PRId64
              " of %zu recordings. They exercise %" PRId64 " of the %" PRId64 " allowed.\n",
              report.refused, report.checked, report.broken, files, report.entries - report.unexercised,
              report.entries);
    audit_free(&report.audit);
    config_free(config);
    return report.refused ? STATUS_NO : STATUS_DONE;
}
