#include "tools/cli/event_lines.h"

#include "proto/base/printable.h"
#include "tools/cli/details.h"
#include "tools/cli/times.h"
#include <stdio.h>

struct grid event_grid(bool with_heading) {
    struct grid grid = grid_begin(">SEQ\tTIME\tCHANNEL\tCHANGE\t>LASTED\tSOURCE\t", with_heading);
    if (with_heading) return grid;
    grid.widths[0] = 4;
    grid.widths[2] = strlen("LevelLogic");
    grid.widths[3] = 32;
    return grid;
}

/* It lasts until the next call. */
static slice notes_of(const struct roots *roots, const struct event *event) {
    static struct buffer notes;
    buffer_clear(&notes);
    const char *cause = details_of_cause(event);
    if (strcmp(cause, kind_words[KIND_SET]) != 0) buffer_printf(&notes, "%s ", cause);
    if (event->batch && event->kind != KIND_INITIAL && event->via != VIA_RESTORE)
        buffer_add_text(&notes, "batch ");
    if (event->has_frame) buffer_printf(&notes, "frame %" PRId64 " ", event->frame);
    if (event->replayed) buffer_add_text(&notes, "replayed ");
    const char *details = details_of_event(roots, event);
    if (*details) buffer_printf(&notes, "(%s)", details);
    return slice_trim(buffer_slice(&notes));
}

void event_add_row(struct grid *grid, const struct roots *roots, const struct event *event,
                   const char *lasted) {
    grid_cell(grid, STYLE_DIM, "%" PRId64, event->seq);
    grid_cell(grid, STYLE_DIM, "%s", show_clock(event->time_us).text);
    grid_cell(grid, event->channel, "%s", channel_words[event->channel]);
    grid_cell(grid, STYLE_PLAIN, "%.*s -> %.*s", SLICE_ARG(short_state(roots, event->channel, event->from)),
              SLICE_ARG(short_state(roots, event->channel, event->to)));
    grid_text(grid, STYLE_PLAIN, slice_of(lasted));
    grid_text(grid, STYLE_DIM, event->source);
    grid_text(grid, event->kind == KIND_FORCE ? STYLE_WARNING : STYLE_DIM, notes_of(roots, event));
}

void event_build(gf_builder *out, const struct event *event) {
    gf_event built = event_for_library(event);
    gf_build_event(out, &built);
}

void event_print_json(const struct event *event) {
    gf_builder *json = new_builder();
    event_build(json, event);
    print_built(json);
    putchar('\n');
}

/* Without the byte-order mark, Excel reads the file in the system's legacy encoding. */
void event_print_csv_heading(struct csv_columns columns) {
    print_raw(slice_of("\xef\xbb\xbf"));
    fputs("seq,run,time,channel,from,to,kind,source,frame,batch,replayed,lasted_seconds", stdout);
    if (columns.details) fputs(",via,data,stack,held,elapsed_seconds", stdout);
    if (columns.refusals) fputs(",reason,message,steps,count,last_time", stdout);
    fputs("\r\n", stdout);
}

/* A spreadsheet runs a cell that starts like a formula. One that expects semicolons also starts a cell after
 * each. */
void csv_print_field(slice text) {
    static struct buffer safe;
    safe.len = 0;
    printable_add(&safe, text);
    bool at_start = true;
    putchar('"');
    for (size_t i = 0; i < safe.len; i++) {
        char c = safe.data[i];
        if (at_start && strchr("=+-@", c)) putchar('\'');
        if (c == '"') putchar('"');
        print_raw((slice){&c, 1});
        at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    }
    fputs("\",", stdout);
}

static void print_csv_details(const gf_value *keys) {
    static const char *const in_json[] = {"data", "stack", "held"};
    putchar(',');
    csv_print_field(TEXT_OF(keys, "via"));
    for (size_t i = 0; i < COUNT_OF(in_json); i++) {
        const gf_value *value = gf_value_get(keys, in_json[i]);
        csv_print_field(slice_of(value ? json_text(value) : ""));
    }
    printf("%.6f", (double)INT_OF(keys, "elapsed_us") / 1e6);
}

void event_print_csv(const struct event *event, int64_t lasted_us, struct csv_columns columns) {
    printf("%" PRId64 ",%" PRId64 ",%s,%s,", event->seq, event->run, show_utc(event->time_us).text,
           channel_words[event->channel]);
    csv_print_field(event->from);
    csv_print_field(event->to);
    if (event->kind == KIND_OTHER)
        csv_print_field(event->other_kind);
    else
        printf("%s,", kind_words[event->kind]);
    csv_print_field(event->source);
    if (event->has_frame) printf("%" PRId64, event->frame);
    putchar(',');
    if (event->batch) printf("%" PRId64, event->batch);
    printf(",%s,", event->replayed ? "true" : "false");
    if (lasted_us >= 0) printf("%.6f", (double)lasted_us / 1e6);
    if (columns.details) print_csv_details(event->raw);
    if (columns.refusals) fputs(",,,,,", stdout);
    fputs("\r\n", stdout);
}
