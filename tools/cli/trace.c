/* trace: a run in Chrome's trace format, which Perfetto opens with a track for each channel. */
#include "proto/base/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"
#include <errno.h>
#include <stdio.h>

struct trace {
    FILE *file;
    struct visitor visitor;
    struct buffer line;
    int64_t visits;
};

static void write_line(struct trace *trace) {
    fputs(must_have(trace->line.failed ? NULL : (char *)buffer_text(&trace->line)), trace->file);
    trace->line.len = 0;
}

static gf_result write_visit(const struct visit *visit, void *context, struct failure *failure) {
    (void)failure;
    struct trace *trace = context;
    buffer_printf(&trace->line,
                  ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"ts\":%" PRId64 ",\"dur\":%" PRId64
                  ",\"name\":",
                  visit->channel + 2, channel_words[visit->channel], visit->start_us,
                  visit->end_us - visit->start_us);
    json_add_string(&trace->line, short_state(&trace->visitor.roots, visit->channel, visit->state));
    buffer_printf(&trace->line, ",\"args\":{\"seq\":%" PRId64 ",\"source\":", visit->seq);
    json_add_string(&trace->line, visit->source);
    if (visit->via) buffer_printf(&trace->line, ",\"via\":\"%s\"", via_words[visit->via]);
    if (visit->held_us) buffer_printf(&trace->line, ",\"held_us\":%" PRId64, visit->held_us);
    if (visit->data) buffer_printf(&trace->line, ",\"data\":%s", json_text(visit->data));
    buffer_add_text(&trace->line, "}}");
    write_line(trace);
    trace->visits++;
    if (ferror(stdout)) terminal_flush();
    return GF_OK;
}

static void write_markers(struct trace *trace, const gf_value *markers) {
    EACH_ITEM (marker, markers) {
        buffer_printf(&trace->line,
                      ",\n{\"ph\":\"i\",\"s\":\"p\",\"pid\":1,\"cat\":\"marker\",\"ts\":%" PRId64
                      ",\"name\":",
                      INT_OF(marker, "time_us"));
        json_add_string(&trace->line, TEXT_OF(marker, "text"));
        buffer_add_char(&trace->line, '}');
        write_line(trace);
    }
}

int command_trace(const struct cli *cli) {
    const char *path = cli->arguments[0];
    bool to_file = strcmp(path, "-") != 0;
    output_spare_input(path, FLAG(cli, db));
    gf_client *client = session_for_copying(cli);
    struct trace trace = {.file =
                              to_file ? fopen(output_begin(path, FLAG(cli, force) != NULL), "we") : stdout,
                          .visitor = {.on_visit = write_visit, .context = &trace}};
    if (!trace.file) fail(STATUS_USAGE, "Cannot write %s: %s.", path, strerror(errno));
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
          "\"args\":{\"name\":\"GameFlow\"}}",
          trace.file);
    /* Thread 1 would pass for the process's main thread. */
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        fprintf(trace.file,
                ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
                channel + 2, channel_words[channel]);
    struct failure failure = {0};
    if (visits_walk(client, chosen_range(cli), &trace.visitor, &failure)) fail_with(&failure);
    struct list_pager pager = list_pager_of_markers(client, trace.visitor.run);
    for (const gf_value *markers; (markers = next_items(&pager));) write_markers(&trace, markers);
    list_pager_close(&pager);
    fputs("\n]}\n", trace.file);
    buffer_free(&trace.line);
    if (!to_file) return STATUS_DONE;
    if (ferror(trace.file) || fclose(trace.file) != 0)
        fail(STATUS_USAGE, "Cannot write %s: %s.", path, strerror(errno));
    output_publish();
    if (FLAG(cli, json))
        printf("{\"visits\":%" PRId64 "}\n", trace.visits);
    else
        print(STYLE_PLAIN, "Wrote %s: %" PRId64 " visits. Open it at https://ui.perfetto.dev.\n", path,
              trace.visits);
    return STATUS_DONE;
}
