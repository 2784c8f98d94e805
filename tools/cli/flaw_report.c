#include "tools/cli/flaw_report.h"

#include "proto/base/printable.h"
#include "server/flow/explain.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/junit.h"
#include "tools/cli/terminal.h"
#include "tools/cli/ways.h"

static void add_short(struct buffer *out, const struct rules *rules, int channel, slice state) {
    buffer_add_slice(out, state.len ? rules_short(rules, channel, state) : slice_of("no state"));
}

static void add_states(const struct flaw_report *report, struct buffer *out) {
    const char *separator = "  There: ";
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(report->flaw->channels >> channel & 1)) continue;
        const struct channel_state *own = &report->flaw->there.channels[channel];
        buffer_printf(out, "%s%s in ", separator, channel_words[channel]);
        add_short(out, &report->config->rules, channel, own->state);
        slice rest = own->stack;
        if (rest.len) buffer_add_text(out, " (stack [");
        for (struct stack_entry entry; stack_next(&rest, &entry);) {
            add_short(out, &report->config->rules, channel, entry.state);
            buffer_add_text(out, rest.len ? ", " : "])");
        }
        separator = ", ";
    }
    buffer_add_text(out, ".\n");
}

static void add_way(const struct flaw_report *report, struct buffer *out) {
    const struct flaw *flaw = report->flaw;
    const struct rules *rules = &report->config->rules;
    buffer_add_text(out, flaw->way.count ? "  The shortest way there, from the start of a run:\n"
                                         : "  A run starts there.\n");
    for (size_t i = 0; i < flaw->way.count; i++)
        way_add_lines(out, "    ", way_command(report->cli, rules, &flaw->way.steps[i], i == 0));
    add_states(report, out);
}

/* All but the message, as lines. No text in them has a line end of its own. */
static void add_body(const struct flaw_report *report, struct buffer *out) {
    const struct flaw *flaw = report->flaw;
    for (size_t i = 0; i < flaw->reasons.count; i++) {
        buffer_add_text(out, "  ");
        printable_add(out, slice_of(flaw->reasons.items[i]));
        buffer_add_char(out, '\n');
    }
    for (size_t i = 0; i < flaw->origins.count; i++) {
        buffer_add_text(out, "    ");
        config_file_quote(out, report->cli->arguments[0], &report->config->files, flaw->origins.items[i]);
        buffer_add_char(out, '\n');
    }
    if (flaw->channels) add_way(report, out);
    if (out->failed) must_have(NULL);
}

void flaw_print(const struct flaw_report *report) {
    struct buffer body = {0};
    add_body(report, &body);
    print(STYLE_BAD, "%s: ", flaw_words[report->flaw->kind]);
    print(STYLE_BOLD, "%s\n", report->flaw->message);
    for (const char *line = buffer_text(&body), *end; (end = strchr(line, '\n')); line = end + 1)
        print(STYLE_PLAIN, "%.*s\n", (int)(end - line), line);
    print(STYLE_PLAIN, "\n");
    buffer_free(&body);
}

static void build_states(const struct flaw *flaw, gf_builder *out) {
    entry_list(out, "channels");
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(flaw->channels >> channel & 1)) continue;
        gf_build_map(out);
        entry_text(out, "channel", channel_words[channel]);
        entry_optional(out, "state", flaw->there.channels[channel].state);
        entry_list(out, "stack");
        slice rest = flaw->there.channels[channel].stack;
        for (struct stack_entry entry; stack_next(&rest, &entry);) {
            if (entry.state.len)
                gf_build_text(out, entry.state.ptr, entry.state.len);
            else
                gf_build_nil(out);
        }
        gf_build_end(out);
        gf_build_end(out);
    }
    gf_build_end(out);
}

void flaw_build_grounds(const struct flaw *flaw, gf_builder *out) {
    entry_list(out, "reasons");
    for (size_t i = 0; i < flaw->reasons.count; i++) gf_build_string(out, flaw->reasons.items[i]);
    gf_build_end(out);
    entry_list(out, "rule");
    for (size_t i = 0; i < flaw->origins.count; i++)
        gf_build_string(out, explain_place(flaw->origins.items[i]).text);
    gf_build_end(out);
}

void flaw_build(const struct flaw_report *report, gf_builder *out) {
    const struct flaw *flaw = report->flaw;
    gf_build_map(out);
    entry_text(out, "kind", flaw_words[flaw->kind]);
    entry_text(out, "message", flaw->message);
    if (flaw->channel != NO_CHANNEL) {
        entry_text(out, "channel", channel_words[flaw->channel]);
        entry_optional(out, "state", flaw->state);
    }
    if (flaw->kind == FLAW_REFUSED) {
        entry_optional(out, "to", flaw->target);
        entry_bool(out, "timeout", flaw->is_timeout);
    }
    flaw_build_grounds(flaw, out);
    if (flaw->channels) {
        gf_build_string(out, "way");
        way_build(report->cli, &report->config->rules, &flaw->way, out);
        build_states(flaw, out);
    }
    gf_build_end(out);
}

void flaw_add_case(const struct flaw_report *report) {
    const struct flaw *flaw = report->flaw;
    const struct origin *origin = flaw->origins.count ? flaw->origins.items[0] : NULL;
    struct buffer body = {0}, file = {0};
    add_body(report, &body);
    if (origin) config_file_add_path(&file, report->cli->arguments[0], origin->file);
    junit_add(&(struct junit_case){.class_name = flaw_words[flaw->kind],
                                   .name = flaw->message,
                                   .file = origin ? buffer_text(&file) : NULL,
                                   .line = origin ? origin->line : 0,
                                   .outcome = JUNIT_FAILED,
                                   .message = flaw->message,
                                   .text = buffer_text(&body)});
    buffer_free(&file);
    buffer_free(&body);
}
