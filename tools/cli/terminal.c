#include "tools/cli/terminal.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include "proto/model/tag.h"
#include "proto/os/console.h"
#include "proto/os/self.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool colour;
static struct buffer raw, safe, ready;

struct cell {
    size_t start, len, width;
    int style;
    bool spans;
};

void terminal_init(void) {
    const char *unwanted = self_variable("NO_COLOR"), *terminal = self_variable("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    console_init();
    colour = !unwanted && !is_dumb && console_takes_escapes(CONSOLE_OUTPUT);
}

void terminal_flush(void) {
    if (fflush(stdout) != 0) {
        int error = errno == EINVAL ? EPIPE : errno; /* as Windows reports it */
        fail(STATUS_USAGE, "Cannot write the output: %s.", strerror(error));
    }
    if (ferror(stdout))
        fail(STATUS_USAGE, "Cannot write the output: its reader is gone, or its disk is full.");
}

void terminal_require_reader(void) {
    terminal_flush();
    if (!console_probe_reader()) fail(STATUS_USAGE, "Cannot write the output: %s.", strerror(EPIPE));
}

static void add_styled(struct buffer *out, int style, slice text) {
    /* Gold, sky blue, green, red-orange, purple, grey, teal and orange, then enum style. */
    static const char *const codes[] = {"38;5;178", "38;5;75", "38;5;71",  "38;5;202", "38;5;135",
                                        "38;5;246", "38;5;37", "38;5;208", NULL,       "2",
                                        "1",        "32",      "1;31",     "33"};
    if (!text.len) return;
    if (colour && codes[style]) buffer_printf(out, "\033[%sm", codes[style]);
    buffer_add_slice(out, text);
    if (colour && codes[style]) buffer_add_text(out, "\033[0m");
}

void print_raw(slice bytes) {
    console_put(stdout, bytes);
}

static void put_ready(void) {
    if (ready.failed) must_have(NULL);
    print_raw(buffer_slice(&ready));
    ready.len = 0;
}

static void put_styled(int style, slice text) {
    add_styled(&ready, style, text);
    put_ready();
}

PRINTF_LIKE(3, 0)
static void add_printed(struct buffer *out, int style, const char *format, va_list arguments) {
    raw.len = safe.len = 0;
    buffer_vprintf(&raw, format, arguments);
    bool ends_line = slice_ends_fold(slice_of(format), "\n") && raw.len;
    if (ends_line) raw.len--;
    printable_add(&safe, buffer_slice(&raw));
    add_styled(out, style, buffer_slice(&safe));
    if (ends_line) buffer_add_char(out, '\n');
}

void print(int style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_printed(&ready, style, format, arguments);
    va_end(arguments);
    put_ready();
}

void print_later(struct buffer *out, int style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_printed(out, style, format, arguments);
    va_end(arguments);
}

size_t terminal_width(slice text) {
    size_t width = 0;
    while (text.len) {
        uint32_t point;
        size_t length = utf8_decode(text, &point);
        width += console_columns(point);
        text = slice_from(text, length ? length : 1);
    }
    return width;
}

const char *json_text(const gf_value *value) {
    static char *json;
    free(json);
    json = must_have(gf_value_json(value));
    return json;
}

void print_json(const gf_value *value) {
    print_raw(slice_of(json_text(value)));
    putchar('\n');
}

const char *built_text(gf_builder *built) {
    gf_value *value;
    gf_builder_value(built, &value);
    gf_builder_free(built);
    const char *json = json_text(must_have(value));
    gf_value_free(value);
    return json;
}

void print_built(gf_builder *built) {
    print_raw(slice_of(built_text(built)));
}

void print_map(gf_builder *map) {
    gf_build_end(map);
    print_built(map);
    putchar('\n');
}

bool answer_in_json(const struct cli *cli, const gf_value *result) {
    if (FLAG(cli, json)) print_json(result);
    return FLAG(cli, json) != NULL;
}

static void add_cell(struct grid *grid, int style, slice text, bool spans) {
    struct cell cell = {.start = grid->texts.len, .style = style, .spans = spans};
    printable_add(&grid->texts, text);
    cell.len = grid->texts.len - cell.start;
    cell.width = terminal_width(slice_from(buffer_slice(&grid->texts), cell.start));
    if (!spans && cell.width > grid->widths[grid->next]) grid->widths[grid->next] = cell.width;
    grid->next = spans ? 0 : (grid->next + 1) % grid->columns;
    buffer_add(&grid->cells, &cell, sizeof cell);
}

struct grid grid_begin(const char *heading, bool shown) {
    struct grid grid = {.columns = 1};
    for (const char *at = heading; *at; at++)
        if (*at == '\t') grid.columns++;
    for (size_t column = 0; column < grid.columns; column++) {
        if (*heading == '>') {
            grid.right_aligned |= 1U << column;
            heading++;
        }
        size_t len = strcspn(heading, "\t");
        if (shown) add_cell(&grid, STYLE_DIM, (slice){heading, len}, false);
        heading += len + 1;
    }
    return grid;
}

void grid_text(struct grid *grid, int style, slice text) {
    add_cell(grid, style, text, false);
}

PRINTF_LIKE(4, 0)
static void add_formatted(struct grid *grid, int style, bool spans, const char *format, va_list arguments) {
    raw.len = 0;
    buffer_vprintf(&raw, format, arguments);
    add_cell(grid, style, buffer_slice(&raw), spans);
}

void grid_cell(struct grid *grid, int style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(grid, style, false, format, arguments);
    va_end(arguments);
}

void grid_note(struct grid *grid, int style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(grid, style, true, format, arguments);
    va_end(arguments);
}

void grid_print(struct grid *grid) {
    const struct cell *cells = BUFFER_ITEMS(&grid->cells, struct cell);
    size_t column = 0, owed = 0; /* spaces are written only when text follows them */
    for (size_t i = 0; i < BUFFER_COUNT(&grid->cells, struct cell); i++) {
        const struct cell *cell = &cells[i];
        size_t slack = cell->spans ? 0 : grid->widths[column] - cell->width,
               before = grid->right_aligned >> column & 1 ? slack : 0;
        owed += before;
        if (cell->len) {
            printf("%*s", (int)owed, "");
            put_styled(cell->style, (slice){grid->texts.data + cell->start, cell->len});
            owed = 0;
        }
        owed += slack - before + 2;
        column++;
        if (!cell->spans && column < grid->columns) continue;
        putchar('\n');
        column = owed = 0;
    }
    grid->cells.len = grid->texts.len = 0;
}

void grid_end(struct grid *grid) {
    grid_print(grid);
    buffer_free(&grid->cells);
    buffer_free(&grid->texts);
}

const char *joined(const gf_value *list, slice root) {
    static struct buffer text;
    text.len = 0;
    for (size_t i = 0; i < gf_value_count(list); i++) {
        if (i) buffer_add_text(&text, ", ");
        buffer_add_slice(&text, tag_short(answer_text(gf_value_at(list, i)), root));
    }
    return text.len ? buffer_text(&text) : "-";
}
