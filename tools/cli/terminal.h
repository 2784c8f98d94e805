/* Standard output: colour, aligned grids and JSON. All text goes out with its control characters escaped. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "client/analysis/answers.h"
#include "tools/cli/cli.h"

/* Channel numbers are styles too: each has its own colour. */
enum style { STYLE_PLAIN = CHANNEL_COUNT, STYLE_DIM, STYLE_BOLD, STYLE_GOOD, STYLE_BAD, STYLE_WARNING };

void terminal_init(void);

/* Exits if anything could not be written. Whatever prints without bound calls it as it goes. */
void terminal_flush(void);

/* Also ends the program, as a write would, if the reader has left: for when there may be nothing to write. */
void terminal_require_reader(void);

/* A newline at the very end of the format stays one. */
void print(int style, const char *format, ...) PRINTF_LIKE(2, 3);

/* For text that is already safe. Unlike stdio, it shows more than ASCII on every console. */
void print_raw(slice bytes);

/* Adds the bytes that `print` would write. */
void print_later(struct buffer *out, int style, const char *format, ...) PRINTF_LIKE(3, 4);

/* The columns that text takes once printed. */
size_t terminal_width(slice text);

/* It lasts until the next call. */
const char *json_text(const gf_value *value);

void print_json(const gf_value *value);

/* As json_text, of the one value that was built. It frees the builder. */
const char *built_text(gf_builder *built);

/* Prints the one value that was built, with no newline, and frees the builder. */
void print_built(gf_builder *built);

/* Ends the map of new_map, prints it on a line, and frees the builder. */
void print_map(gf_builder *map);

/* Prints the result and returns true if --json was given. */
bool answer_in_json(const struct cli *cli, const gf_value *result);

#define GRID_COLUMNS 10

/* Cells gather until grid_print, and widths last across calls, so that pages line up. */
struct grid {
    struct buffer cells, texts;
    size_t widths[GRID_COLUMNS], columns, next;
    unsigned right_aligned;
};

/* `heading` is titles between tabs. One that starts with '>' is aligned to the right. Without `shown`, the
 * heading only gives the columns. */
struct grid grid_begin(const char *heading, bool shown);
void grid_cell(struct grid *grid, int style, const char *format, ...) PRINTF_LIKE(3, 4);
void grid_text(struct grid *grid, int style, slice text);
/* Fills the rest of the row without widening any column. */
void grid_note(struct grid *grid, int style, const char *format, ...) PRINTF_LIKE(3, 4);
void grid_print(struct grid *grid);
/* Prints what is left, and frees it. */
void grid_end(struct grid *grid);

/* A list of texts joined by commas, shortened below `root` if that is given; "-" if it is empty. It lasts
 * until the next call. */
const char *joined(const gf_value *list, slice root);

#endif
