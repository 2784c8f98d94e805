#include "tools/cli/note_lines.h"

#include "tools/cli/times.h"
#include <stdio.h>

bool refusal_is_redundant(const gf_value *refusal) {
    return slice_is(TEXT_OF(refusal, "code"), code_words[CODE_REDUNDANT_STATE]);
}

slice refusal_cause(const gf_value *refusal) {
    slice reason = TEXT_OF(refusal, "reason");
    return reason.len ? reason : TEXT_OF(refusal, "code");
}

const char *refusal_steps(const gf_value *refusal) {
    static struct buffer text;
    const gf_value *steps = gf_value_get(refusal, "steps");
    if (!gf_value_count(steps)) return "";
    buffer_clear(&text);
    buffer_printf(&text, "%.*s batch: %s", SLICE_ARG(TEXT_OF(refusal, "mode")), joined(steps, NO_SLICE));
    return buffer_text(&text);
}

static void begin_row(struct grid *grid, int64_t time_us) {
    grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_cell(grid, STYLE_DIM, "%s", show_clock(time_us).text);
}

/* `repeats` says how often it came, and `frame` may be NULL. */
static void add_refusal(struct grid *grid, const gf_value *refusal, const char *repeats,
                        const gf_value *frame) {
    struct buffer line = {0};
    slice source = TEXT_OF(refusal, "source");
    buffer_printf(&line, "refused%s (%.*s", repeats, SLICE_ARG(refusal_cause(refusal)));
    if (source.len) buffer_printf(&line, ", from %.*s", SLICE_ARG(source));
    if (frame) buffer_printf(&line, ", frame %" PRId64, gf_value_int(frame));
    buffer_printf(&line, "): %.*s", SLICE_ARG(TEXT_OF(refusal, "message")));
    const char *steps = refusal_steps(refusal);
    if (*steps) buffer_printf(&line, " In the %s", steps);
    if (line.failed) must_have(NULL);
    grid_note(grid, refusal_is_redundant(refusal) ? STYLE_DIM : STYLE_BAD, "%s", buffer_text(&line));
    buffer_free(&line);
}

#define REPEATS_SIZE 128

void refusal_add_first_row(struct grid *grid, const gf_value *refusal) {
    char repeats[REPEATS_SIZE] = "";
    if (INT_OF(refusal, "count") > 1)
        snprintf(repeats, sizeof repeats, " %" PRId64 " times until %s", INT_OF(refusal, "count"),
                 show_clock(INT_OF(refusal, "time_us")).text);
    begin_row(grid, INT_OF(refusal, "first_time_us"));
    add_refusal(grid, refusal, repeats, gf_value_get(refusal, "first_frame"));
}

void refusal_add_latest_row(struct grid *grid, const gf_value *refusal) {
    char repeats[REPEATS_SIZE] = "";
    if (INT_OF(refusal, "count") > 1)
        snprintf(repeats, sizeof repeats, " %" PRId64 " times since %s", INT_OF(refusal, "count"),
                 show_clock(INT_OF(refusal, "first_time_us")).text);
    begin_row(grid, INT_OF(refusal, "time_us"));
    add_refusal(grid, refusal, repeats, gf_value_get(refusal, "frame"));
}

void marker_add_row(struct grid *grid, const gf_value *marker) {
    begin_row(grid, INT_OF(marker, "time_us"));
    grid_note(grid, STYLE_WARNING, "mark: %.*s", SLICE_ARG(TEXT_OF(marker, "text")));
}

void note_print_json(const char *kind, const gf_value *note) {
    gf_builder *line = new_map();
    entry_text(line, "kind", kind);
    for (size_t i = 0; i < gf_value_count(note); i++)
        entry_value(line, gf_value_key(note, i), gf_value_at(note, i));
    print_map(line);
}

void refusal_print_csv(const gf_value *refusal, struct csv_columns columns) {
    const gf_value *frame = gf_value_get(refusal, "first_frame");
    printf("%" PRId64 ",%" PRId64 ",%s,", INT_OF(refusal, "first_seq"), INT_OF(refusal, "run"),
           show_utc(INT_OF(refusal, "first_time_us")).text);
    csv_print_field(TEXT_OF(refusal, "channel"));
    csv_print_field(TEXT_OF(refusal, "from"));
    csv_print_field(TEXT_OF(refusal, "to"));
    fputs("refusal,", stdout);
    csv_print_field(TEXT_OF(refusal, "source"));
    if (frame) printf("%" PRId64, gf_value_int(frame));
    fputs(",,false,,", stdout);
    if (columns.details) fputs(",,,,,", stdout);
    csv_print_field(refusal_cause(refusal));
    csv_print_field(TEXT_OF(refusal, "message"));
    csv_print_field(slice_of(refusal_steps(refusal)));
    printf("%" PRId64 ",%s\r\n", INT_OF(refusal, "count"), show_utc(INT_OF(refusal, "time_us")).text);
}
