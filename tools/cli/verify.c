/* verify: which recorded playthroughs would these rules break? */
#include "proto/wire/event_codec.h"
#include "server/config/audit.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/pager.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

struct report {
    bool json;
    struct audit audit;
    int64_t checked, refused, broken, entries, unexercised;
};

static void describe_refusal(const struct audit *audit, struct map outcome) {
    const struct verdict *verdict = &audit->step.verdict;
    const struct explanation *explanation = &audit->explanation;
    map_text(outcome, "code", code_words[verdict->code]);
    if (verdict->reason) map_text(outcome, "reason", reason_words[verdict->reason]);
    map_slice(outcome, "message", explanation->message);
    if (explanation->has_error_code) map_int(outcome, "error_code", explanation->error_code);
    if (!explanation->is_ruling) return;
    pack_array(map_key(outcome, "rule"), explanation->origin_count);
    for (size_t i = 0; i < explanation->origin_count; i++)
        pack_text(outcome.out, explain_place(&explanation->origins[i]).text);
}

static void print_refused(struct report *report, const char *path, const struct event *event,
                          struct map outcome) {
    if (report->json) {
        describe_refusal(&report->audit, outcome);
        map_text(outcome, "recording", path);
        event_pack(map_key(outcome, "event"), event);
        if (report->refused) putchar(',');
        print_packed_json(outcome.out);
        return;
    }
    print(STYLE_BOLD, "%s", path);
    print(STYLE_PLAIN, ": run %" PRId64 ", seq %" PRId64 ": ", event->run, event->seq);
    print(STYLE_BAD, "refused");
    print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(buffer_slice(&report->audit.scratch)));
}

static void verify_file(const struct cli *cli, const char *path, struct report *report) {
    struct pager pager = {.client = session_on_file(cli, path)};
    if (FLAG(cli, run)) pager.filter.run = INT_OF(find_run(pager.client, chosen_run(cli)), "run");
    struct buffer packed = {0};
    int64_t refused_before = report->refused;
    for (struct event event; pager_event(&pager, &event);) {
        if (event.kind != KIND_SET && event.kind != KIND_REVERT) continue;
        packed.len = 0;
        struct map outcome = map_open(&packed);
        report->checked++;
        if (audit_event(&report->audit, &event)) continue;
        print_refused(report, path, &event, outcome);
        report->refused++;
    }
    report->broken += report->refused > refused_before;
    buffer_free(&packed);
    pager_close(&pager);
    sessions_close();
}

static void print_unexercised(const struct audit_entry *entry, void *context) {
    struct report *report = context;
    report->entries++;
    if (entry->exercised) return;
    if (report->json) {
        struct buffer packed = {0};
        struct map map = map_open(&packed);
        map_text(map, "channel", channel_words[entry->channel]);
        map_text(map, "from", entry->from);
        map_text(map, "to", entry->to);
        map_text(map, "file", entry->origin.file);
        map_int(map, "line", entry->origin.line);
        if (report->unexercised) putchar(',');
        print_packed_json(&packed);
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
    size_t files = cli->count + (FLAG(cli, db) != NULL);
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
