#include "tools/cli/ways.h"

#include "proto/base/printable.h"
#include "proto/os/clock.h"
#include "proto/os/shell.h"
#include "tools/shared/standard_files.h"
#include <stdio.h>

#define QUIET_US SECOND_US
#define REDRAW_US (SECOND_US / 4)
#define LOG_LINE_US (5 * SECOND_US)

static struct {
    int64_t due_us;
    int drawn; /* the columns of the line on a terminal */
} progress;

void way_read_goal(struct goal *goal, const struct rules *rules, const char *text) {
    struct buffer problem = {0};
    if (!goal_read(goal, rules, slice_of(text), &problem)) fail(STATUS_USAGE, "%s", buffer_text(&problem));
}

static void show_progress(size_t combinations, void *unused) {
    (void)unused;
    int64_t now_us = clock_steady_us();
    if (now_us < progress.due_us) return;
    if (standard_file_is_terminal(STANDARD_ERROR)) {
        progress.drawn = fprintf(stderr, "\rSearching: %zu combinations so far.", combinations);
        progress.due_us = now_us + REDRAW_US;
    } else {
        notice("Searching: %zu combinations so far.", combinations);
        progress.due_us = now_us + LOG_LINE_US;
    }
}

struct search_budget way_budget(void) {
    progress.due_us = clock_steady_us() + QUIET_US;
    return (struct search_budget){.limit = LIMIT_COMBINATIONS, .on_progress = show_progress};
}

void way_end_search(enum search_status status, const char *advice) {
    if (progress.drawn > 0) fprintf(stderr, "\r%*s\r", progress.drawn, "");
    progress.drawn = 0;
    if (status == SEARCH_NO_MEMORY) must_have(NULL);
    if (status == SEARCH_TOO_LARGE)
        fail(STATUS_USAGE, "The search passed the limit of five million combinations (%d), %s",
             LIMIT_COMBINATIONS, advice);
}

void way_find(struct route *route, const struct rules *rules, const struct state *start,
              const struct goal *goal) {
    struct search_budget budget = way_budget();
    way_end_search(route_find(route, rules, start, goal, &budget),
                   "and found no way within it. Go to a state on the way first.");
}

struct fault way_why_none(const struct route *route, const struct rules *rules, const struct goal *goal) {
    struct goal lost = *goal;
    lost.channels = route->hopeless;
    struct buffer text = {0};
    struct fault why;
    goal_write(&lost, rules, &text);
    fault_format(&why, "There is no way from here to %s by sets, back and timeouts.", buffer_text(&text));
    buffer_free(&text);
    return why;
}

const char *way_channels(unsigned channels) {
    static char text[sizeof CHANNEL_LIST + sizeof " and "];
    size_t len = 0;
    text[0] = '\0';
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(channels >> channel & 1)) continue;
        const char *separator = channels >> (channel + 1) ? ", " : " and ";
        len += (size_t)snprintf(text + len, sizeof text - len, "%s%s", len ? separator : "",
                                channel_words[channel]);
    }
    return text;
}

/* One that begins like a flag is written in full. Each ends in NUL. */
static const char *tag_word(const struct rules *rules, const struct way_step *step) {
    slice typed = rules_typed(rules, step->channel, step->to);
    return shell_word(typed.ptr[0] == '-' ? step->to.ptr : typed.ptr);
}

static void add_destination(const struct cli *cli, struct buffer *line) {
    if (FLAG(cli, address)) buffer_printf(line, " --address %s", shell_word(FLAG(cli, address)));
    if (FLAG(cli, instance)) buffer_printf(line, " --instance %s", shell_word(FLAG(cli, instance)));
}

static void add_command(const struct cli *cli, const struct rules *rules, const struct way_step *step,
                        struct buffer *line) {
    const char *channel = channel_words[step->channel];
    if (step->kind == WAY_TIMEOUT && tag_is_under(step->from, step->to)) {
        /* `wait` would end at once. */
        buffer_printf(line, "%s %" PRId64, shell_phrases.sleep, step->after_us / SECOND_US + 1);
        return;
    }
    if (step->kind == WAY_SET) buffer_printf(line, "gameflow set %s %s", channel, tag_word(rules, step));
    if (step->kind == WAY_BACK) buffer_printf(line, "gameflow back %s", channel);
    if (step->kind == WAY_TIMEOUT) buffer_printf(line, "gameflow wait %s=%s", channel, tag_word(rules, step));
    add_destination(cli, line);
}

const char *way_command(const struct cli *cli, const struct rules *rules, const struct way_step *step,
                        bool may_lack_run) {
    static struct buffer line;
    buffer_clear(&line);
    if (may_lack_run && step->kind == WAY_TIMEOUT) {
        buffer_add_text(&line, "gameflow reset");
        add_destination(cli, &line);
        buffer_add_text(&line, shell_phrases.then);
    }
    add_command(cli, rules, step, &line);
    if (line.failed) must_have(NULL);
    return buffer_text(&line);
}

void way_add_lines(struct buffer *out, const char *indent, const char *command) {
    while (*command) {
        slice line = {command, strcspn(command, "\n")};
        buffer_add_text(out, indent);
        printable_add(out, line);
        buffer_add_char(out, '\n');
        command += line.len + strspn(command + line.len, "\n");
    }
}

void way_build_step(const struct cli *cli, const struct rules *rules, const struct way_step *step,
                    bool may_lack_run, gf_builder *out) {
    static const char *const words[] = {[WAY_SET] = "set", [WAY_BACK] = "back", [WAY_TIMEOUT] = "timeout"};
    gf_build_map(out);
    entry_text(out, "op", words[step->kind]);
    entry_text(out, "channel", channel_words[step->channel]);
    entry_optional(out, "from", step->from);
    entry_optional(out, "to", step->to);
    if (step->kind == WAY_TIMEOUT) entry_int(out, "after_us", step->after_us);
    entry_text(out, "command", way_command(cli, rules, step, may_lack_run));
    gf_build_end(out);
}

void way_build(const struct cli *cli, const struct rules *rules, const struct way *way, gf_builder *out) {
    gf_build_list(out);
    for (size_t i = 0; i < way->count; i++) way_build_step(cli, rules, &way->steps[i], i == 0, out);
    gf_build_end(out);
}
