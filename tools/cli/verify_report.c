#include "tools/cli/verify_report.h"

#include "proto/base/printable.h"
#include "proto/os/console.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/junit.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

/* For each JUnit case, since CI systems refuse large reports. */
#define LISTED_FINDINGS 20

#define NOTHING_CHECKED                                                                                      \
    "Nothing was checked, so this is no pass. If the game plays on named instances, record them all with "   \
    "'gameflow run --record-dir DIR', or one with 'gameflow export FILE --instance NAME --run N'."

static const char *const finding_words[] = {[FINDING_REFUSED] = "refused",
                                            [FINDING_MOVE] = "move",
                                            [FINDING_TIMEOUT] = "timeout",
                                            [FINDING_INITIAL] = "initial"};

void verify_report_begin(struct verify_report *report, const struct cli *cli) {
    *report = (struct verify_report){.json = FLAG(cli, json) != NULL,
                                     .lists_coverage = FLAG(cli, coverage) != NULL};
    if (report->json) fputs("{\"refused\":[", stdout);
}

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

static void describe_recording(const struct recording *recording, gf_builder *out) {
    entry_text(out, "recording", recording->path);
    if (recording->instance) entry_text(out, "instance", recording->instance);
}

/* Ends and frees the map. */
static void spool_item(struct spool *list, int64_t items_before, gf_builder *map) {
    struct buffer *json = spool_end(list);
    if (items_before) buffer_add_char(json, ',');
    gf_build_end(map);
    buffer_add_text(json, built_text(map));
}

static void add_finding_json(struct verify_report *report, const struct recording *recording,
                             const struct finding *finding) {
    gf_builder *map = new_map();
    if (finding->kind == FINDING_REFUSED)
        describe_refusal(finding, map);
    else
        describe_difference(finding, map);
    describe_recording(recording, map);
    gf_build_string(map, "event");
    event_build(map, finding->event);
    if (finding->kind != FINDING_REFUSED) {
        spool_item(&report->findings, report->different, map);
        return;
    }
    gf_build_end(map);
    if (report->refused) putchar(',');
    print_built(map);
    if (ferror(stdout)) terminal_flush();
}

static const char *word_for(const struct finding *finding) {
    return finding->kind == FINDING_REFUSED ? "refused" : "differs";
}

static void add_finding_line(struct buffer *out, const struct recording *recording,
                             const struct finding *finding) {
    print_later(out, STYLE_BOLD, "%s", recording->label);
    print_later(out, STYLE_PLAIN, ": run %" PRId64 ", seq %" PRId64 ": ", finding->event->run,
                finding->event->seq);
    print_later(out, STYLE_BAD, "%s", word_for(finding));
    print_later(out, STYLE_PLAIN, ": %.*s\n", SLICE_ARG(finding->message));
}

void verify_report_finding(struct verify_report *report, const struct recording *recording,
                           const struct finding *finding) {
    if (report->json)
        add_finding_json(report, recording, finding);
    else
        add_finding_line(spool_end(&report->findings), recording, finding);
    if (!report->its_findings) buffer_add_slice(&report->its_first, finding->message);
    if (report->its_findings < LISTED_FINDINGS)
        buffer_printf(&report->its_lines, "run %" PRId64 ", seq %" PRId64 ": %s: %.*s\n", finding->event->run,
                      finding->event->seq, word_for(finding), SLICE_ARG(finding->message));
    report->its_findings++;
    if (finding->kind == FINDING_REFUSED)
        report->refused++;
    else
        report->different++;
}

/* With the recording's findings, which it then forgets. */
static void add_case(struct verify_report *report, const struct recording *recording,
                     enum junit_outcome outcome, const char *message) {
    if (report->its_findings > LISTED_FINDINGS)
        buffer_printf(&report->its_lines, "and %" PRId64 " more, which the command's output lists\n",
                      report->its_findings - LISTED_FINDINGS);
    junit_add(&(struct junit_case){.class_name = "verify",
                                   .name = recording->label,
                                   .file = recording->path,
                                   .outcome = outcome,
                                   .message = message,
                                   .text = report->its_findings ? buffer_text(&report->its_lines) : NULL});
    if (report->its_first.failed || report->its_lines.failed) must_have(NULL);
    report->its_findings = 0;
    buffer_clear(&report->its_first);
    buffer_clear(&report->its_lines);
}

static gf_builder *describe_remark(const struct recording *recording, const char *message) {
    gf_builder *map = new_map();
    describe_recording(recording, map);
    entry_text(map, "message", message);
    return map;
}

void verify_report_unchecked(struct verify_report *report, const struct recording *recording,
                             const char *why) {
    if (report->json)
        spool_item(&report->unchecked, report->unchecked_count, describe_remark(recording, why));
    else
        print_later(spool_end(&report->unchecked), STYLE_WARNING, "%s: not checked: %s\n", recording->label,
                    why);
    report->unchecked_count++;
    add_case(report, recording, JUNIT_SKIPPED, why);
}

void verify_report_read(struct verify_report *report, const struct recording *recording,
                        const char *why_unchecked) {
    report->read++;
    if (report->its_findings) {
        report->broken++;
        add_case(report, recording, JUNIT_FAILED, buffer_text(&report->its_first));
    } else if (why_unchecked) {
        verify_report_unchecked(report, recording, why_unchecked);
    } else {
        report->passed++;
        add_case(report, recording, JUNIT_PASSED, NULL);
    }
}

void verify_report_unreadable(struct verify_report *report, const struct recording *recording,
                              const char *message) {
    if (report->json) {
        notice("%s", message);
        spool_item(&report->unreadable, report->unreadable_count, describe_remark(recording, message));
    } else {
        struct buffer *line = spool_end(&report->unreadable);
        buffer_add_text(line, "gameflow: ");
        printable_add(line, slice_of(message));
        buffer_add_char(line, '\n');
    }
    report->unreadable_count++;
    if (report->its_findings) {
        report->read++;
        report->broken++;
    }
    add_case(report, recording, JUNIT_ERROR, message);
}

static void take_entry(const struct coverage_entry *entry, void *context) {
    struct verify_report *report = context;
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
    } else if (report->lists_coverage) {
        if (!report->unexercised) print(STYLE_WARNING, "Allowed, but exercised by no recording:\n");
        print(entry->channel, "  %s", channel_words[entry->channel]);
        print(STYLE_PLAIN, ": %s -> %s ", entry->from, entry->to);
        print(STYLE_DIM, "(%s:%u)\n", entry->origin.file, (unsigned)entry->origin.line);
    }
    report->unexercised++;
}

static void put_output(slice piece) {
    print_raw(piece);
    terminal_flush();
}

static void put_error(slice piece) {
    console_put(stderr, piece);
}

static bool checked_nothing(const struct verify_report *report) {
    return !report->passed && !report->broken && !report->unreadable_count;
}

static int status_of(const struct verify_report *report) {
    if (report->unreadable_count) return STATUS_USAGE;
    if (report->broken || checked_nothing(report)) return STATUS_NO;
    return STATUS_DONE;
}

static void end_json(struct verify_report *report, const struct audit *audit) {
    fputs("],\"unexercised\":[", stdout);
    coverage_each(&audit->coverage, take_entry, report);
    fputs("],\"differences\":[", stdout);
    spool_drain(&report->findings, put_output);
    fputs("],\"unchecked\":[", stdout);
    spool_drain(&report->unchecked, put_output);
    fputs("],\"unreadable\":[", stdout);
    spool_drain(&report->unreadable, put_output);
    printf("],\"recordings\":%" PRId64 ",\"checked\":%" PRId64, report->read, audit->checked);
    if (checked_nothing(report)) fputs(",\"message\":\"" NOTHING_CHECKED "\"", stdout);
    printf(",\"ok\":%s}\n", status_of(report) == STATUS_DONE ? "true" : "false");
}

static void print_coverage(struct verify_report *report, const struct audit *audit) {
    coverage_each(&audit->coverage, take_entry, report);
    if (!report->entries) return;
    print(STYLE_PLAIN, "The recordings exercise %" PRId64 " of the %" PRId64 " allowed transitions.",
          report->entries - report->unexercised, report->entries);
    if (report->unexercised && !report->lists_coverage) print(STYLE_DIM, " --coverage lists the rest.");
    putchar('\n');
}

static void print_verdict(const struct verify_report *report, int64_t checked) {
    int style = status_of(report) == STATUS_DONE ? STYLE_GOOD : STYLE_BAD;
    print(style, "%" PRId64 " of %" PRId64 " transitions would be refused", report->refused, checked);
    if (report->different) print(style, " and %" PRId64 " states would differ", report->different);
    print(style, ", in %" PRId64 " of %" PRId64 " recordings.", report->broken, report->read);
    if (report->unchecked_count) print(STYLE_WARNING, " Not checked: %" PRId64 ".", report->unchecked_count);
    if (report->unreadable_count) print(STYLE_BAD, " Unreadable: %" PRId64 ".", report->unreadable_count);
    putchar('\n');
}

static void end_text(struct verify_report *report, const struct audit *audit) {
    bool has_verdict = report->passed || report->broken;
    if (has_verdict || report->lists_coverage) print_coverage(report, audit);
    spool_drain(&report->unchecked, put_output);
    spool_drain(&report->findings, put_output);
    terminal_flush();
    spool_drain(&report->unreadable, put_error);
    if (has_verdict) print_verdict(report, audit->checked);
    if (checked_nothing(report)) print(STYLE_BAD, NOTHING_CHECKED "\n");
}

int verify_report_end(struct verify_report *report, const struct audit *audit) {
    if (report->json)
        end_json(report, audit);
    else
        end_text(report, audit);
    if (checked_nothing(report))
        junit_add(&(struct junit_case){.class_name = "verify",
                                       .name = "something is checked",
                                       .outcome = JUNIT_FAILED,
                                       .message = NOTHING_CHECKED});
    buffer_free(&report->its_first);
    buffer_free(&report->its_lines);
    return status_of(report);
}
