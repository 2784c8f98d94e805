#include "tools/cli/junit.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include "server/config/files.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/spool.h"
#include <stdio.h>

static struct {
    const char *path, *suite; /* no path: no report is under way */
    struct spool cases;
    int64_t counts[JUNIT_OUTCOME_COUNT];
} report;

static void add_character(struct buffer *xml, slice bytes, uint32_t point) {
    switch (point) {
    case '&': buffer_add_text(xml, "&amp;"); break;
    case '<': buffer_add_text(xml, "&lt;"); break;
    case '>': buffer_add_text(xml, "&gt;"); break;
    case '"': buffer_add_text(xml, "&quot;"); break;
    case 0xfffe: /* valid UTF-8, but no XML */
    case 0xffff: buffer_printf(xml, "\\u%04x", (unsigned)point); break;
    default: printable_add(xml, bytes); break;
    }
}

/* XML 1.0 has no way to write most control characters, so they are spelled as on a terminal. */
static void add_escaped(struct buffer *xml, const char *text, bool keeps_lines) {
    for (slice rest = slice_of(text); rest.len;) {
        uint32_t point;
        size_t length = utf8_decode(rest, &point);
        if (!length) length = 1;
        if (keeps_lines && *rest.ptr == '\n')
            buffer_add_char(xml, '\n');
        else
            add_character(xml, (slice){rest.ptr, length}, point);
        rest = slice_from(rest, length);
    }
}

static void add_attribute(struct buffer *xml, const char *key, const char *value) {
    if (!value) return;
    buffer_printf(xml, " %s=\"", key);
    add_escaped(xml, value, false);
    buffer_add_char(xml, '"');
}

static void add_outcome(struct buffer *xml, const struct junit_case *item) {
    static const char *const elements[] = {[JUNIT_PASSED] = "system-out",
                                           [JUNIT_FAILED] = "failure",
                                           [JUNIT_ERROR] = "error",
                                           [JUNIT_SKIPPED] = "skipped"};
    const char *text = item->text;
    buffer_printf(xml, "      <%s", elements[item->outcome]);
    if (item->outcome != JUNIT_PASSED) {
        add_attribute(xml, "message", item->message);
        if (!text) text = item->message; /* some viewers show only the text */
    }
    buffer_add_char(xml, '>');
    add_escaped(xml, text, true);
    buffer_printf(xml, "</%s>\n", elements[item->outcome]);
}

void junit_add(const struct junit_case *item) {
    if (!report.path) return;
    struct buffer *xml = spool_end(&report.cases);
    buffer_add_text(xml, "    <testcase");
    add_attribute(xml, "classname", item->class_name);
    add_attribute(xml, "name", item->name);
    add_attribute(xml, "file", item->file);
    if (item->line) buffer_printf(xml, " line=\"%" PRIu32 "\"", item->line);
    if (item->outcome == JUNIT_PASSED && !slice_of(item->text).len) {
        buffer_add_text(xml, "/>\n");
    } else {
        buffer_add_text(xml, ">\n");
        add_outcome(xml, item);
        buffer_add_text(xml, "    </testcase>\n");
    }
    report.counts[item->outcome]++;
}

static void add_totals(struct buffer *xml, const char *start) {
    const int64_t *counts = report.counts;
    int64_t all = 0;
    for (int outcome = 0; outcome < JUNIT_OUTCOME_COUNT; outcome++) all += counts[outcome];
    buffer_add_text(xml, start);
    add_attribute(xml, "name", report.suite);
    buffer_printf(xml, " tests=\"%" PRId64 "\" failures=\"%" PRId64 "\"", all, counts[JUNIT_FAILED]);
    buffer_printf(xml, " errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n", counts[JUNIT_ERROR],
                  counts[JUNIT_SKIPPED]);
}

/* And forgets the cases. */
static void write_report(void) {
    struct buffer head = {0};
    buffer_add_text(&head, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    add_totals(&head, "<testsuites");
    add_totals(&head, "  <testsuite");
    if (head.failed) must_have(NULL);
    output_make_folders(report.path);
    output_begin(report.path, true);
    output_add(buffer_slice(&head));
    buffer_free(&head);
    spool_drain(&report.cases, output_add);
    output_add(slice_of("  </testsuite>\n</testsuites>\n"));
    output_publish();
    memset(report.counts, 0, sizeof report.counts);
}

static void add_own_error(const char *message) {
    junit_add(&(struct junit_case){
        .class_name = report.suite, .name = "the command", .outcome = JUNIT_ERROR, .message = message});
}

static void end_in_failure(const char *message) {
    output_discard();
    add_own_error(message);
    write_report();
}

static bool holds_other_than_xml(const char *path) {
    if (path_kind(path) != PATH_FILE) return false;
    FILE *file = fopen(path, "rb");
    if (!file) return true;
    int first = fgetc(file);
    fclose(file);
    return first != EOF && first != '<';
}

/* Inputs are also found in folders, and `--junit *.gfrec` takes the first recording for the report. */
static void spare_inputs(const struct cli *cli, const char *path) {
    for (size_t i = 0; i < cli->count; i++) output_spare_input(path, cli->arguments[i]);
    output_spare_input(path, FLAG(cli, config));
    output_spare_input(path, FLAG(cli, db));
    slice name = slice_of(path);
    if (config_file_format(name) || slice_ends_fold(name, ".gfrec"))
        fail(STATUS_USAGE, "--junit %s names a config file or a recording. Choose a name like report.xml.",
             path);
    if (!slice_ends_fold(name, ".xml") && holds_other_than_xml(path))
        fail(STATUS_USAGE, "--junit %s would overwrite a file that is no report. Choose another name.", path);
}

void junit_begin(const struct cli *cli, const char *suite) {
    const char *path = FLAG(cli, junit);
    if (!path) return;
    if (!*path) fail(STATUS_USAGE, "--junit takes a file's name, such as report.xml.");
    spare_inputs(cli, path);
    report.path = path;
    report.suite = suite;
    add_own_error("It did not finish. See its output.");
    write_report();
    on_failure(end_in_failure);
}

void junit_end(int status) {
    if (!report.path) return;
    on_failure(NULL);
    bool is_red = report.counts[JUNIT_FAILED] || report.counts[JUNIT_ERROR];
    if (status != STATUS_DONE && !is_red) add_own_error("It failed. See its output.");
    write_report();
    report.path = NULL;
}
