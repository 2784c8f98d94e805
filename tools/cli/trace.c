/* trace: a run in Chrome's trace format, which Perfetto opens with a track for each channel. */
#include "proto/base/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

#define PIECE_BYTES (64 * KIB)

struct trace {
    bool to_file;
    struct visitor visitor;
    struct buffer text; /* not yet written */
    int64_t visits;
};

static void write_gathered(struct trace *trace) {
    if (trace->text.failed) must_have(NULL);
    if (trace->to_file)
        output_add_privately(buffer_slice(&trace->text));
    else
        print_raw(buffer_slice(&trace->text));
    trace->text.len = 0;
}

static void write_if_full(struct trace *trace) {
    if (trace->text.len >= PIECE_BYTES) write_gathered(trace);
}

static gf_result write_visit(const struct visit *visit, void *context, struct failure *failure) {
    (void)failure;
    struct trace *trace = context;
    buffer_printf(&trace->text,
                  ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"ts\":%" PRId64 ",\"dur\":%" PRId64
                  ",\"name\":",
                  visit->channel + 2, channel_words[visit->channel], visit->start_us,
                  visit->end_us - visit->start_us);
    json_add_string(&trace->text, short_state(&trace->visitor.roots, visit->channel, visit->state));
    buffer_printf(&trace->text, ",\"args\":{\"seq\":%" PRId64 ",\"source\":", visit->seq);
    json_add_string(&trace->text, visit->source);
    if (visit->via) buffer_printf(&trace->text, ",\"via\":\"%s\"", via_words[visit->via]);
    if (visit->held_us) buffer_printf(&trace->text, ",\"held_us\":%" PRId64, visit->held_us);
    if (visit->data) buffer_printf(&trace->text, ",\"data\":%s", json_text(visit->data));
    buffer_add_text(&trace->text, "}}");
    write_if_full(trace);
    trace->visits++;
    if (ferror(stdout)) terminal_flush();
    return GF_OK;
}

static void write_markers(struct trace *trace, const gf_value *markers) {
    EACH_ITEM (marker, markers) {
        buffer_printf(&trace->text,
                      ",\n{\"ph\":\"i\",\"s\":\"p\",\"pid\":1,\"cat\":\"marker\",\"ts\":%" PRId64
                      ",\"name\":",
                      INT_OF(marker, "time_us"));
        json_add_string(&trace->text, TEXT_OF(marker, "text"));
        buffer_add_char(&trace->text, '}');
        write_if_full(trace);
    }
}

int command_trace(const struct cli *cli) {
    const char *path = cli->arguments[0];
    bool to_file = strcmp(path, "-") != 0;
    output_spare_input(path, FLAG(cli, db));
    gf_client *client = session_for_copying(cli);
    struct trace trace = {.to_file = to_file, .visitor = {.on_visit = write_visit, .context = &trace}};
    if (to_file) output_begin(path, FLAG(cli, force) != NULL);
    buffer_add_text(
        &trace.text,
        "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
        "\"args\":{\"name\":\"GameFlow\"}}");
    /* Thread 1 would pass for the process's main thread. */
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        buffer_printf(
            &trace.text,
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
            channel + 2, channel_words[channel]);
    struct failure failure = {0};
    if (visits_walk(client, chosen_range(cli), &trace.visitor, &failure)) fail_with(&failure);
    struct list_pager pager = list_pager_of_markers(client, trace.visitor.run);
    for (const gf_value *markers; (markers = next_items(&pager));) write_markers(&trace, markers);
    list_pager_close(&pager);
    buffer_add_text(&trace.text, "\n]}\n");
    write_gathered(&trace);
    buffer_free(&trace.text);
    if (!to_file) return STATUS_DONE;
    output_publish();
    if (FLAG(cli, json))
        printf("{\"visits\":%" PRId64 "}\n", trace.visits);
    else
        print(STYLE_PLAIN, "Wrote %s: %" PRId64 " visits. Open it at https://ui.perfetto.dev.\n", path,
              trace.visits);
    return STATUS_DONE;
}
