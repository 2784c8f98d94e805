#include "tests/support/fuzzing.h"

#include "proto/base/utf8.h"
#include "proto/os/clock.h"
#include "server/config/audit.h"
#include "server/config/config.h"
#include "server/config/graph.h"
#include <stdlib.h>

const char fuzz_request_config[] =
    "channels: {Global: {initial: Menu, redirects: {Old: Menu}, rules: {Menu: "
    "{allow: [Game]}, Game.*: {deny: Menu}}},\n"
    "  UI: {strict: true, states: [HUD]}}\n"
    "construction: {assets: {Hero: {type: Pawn, components: [{class: A, capability: "
    "B}]}}, profiles: {vr: [B]}, levels: {Sky: {Pawn: Hero}}}\n";

static void ignore_entry(const struct coverage_entry *entry, void *unused) {
    (void)entry, (void)unused;
}

static void check_finding(const struct finding *finding, void *unused) {
    (void)unused;
    if (!utf8_is_text(finding->message)) abort();
}

static void exercise(const struct rules *rules) {
    struct buffer out = {0};
    struct audit audit = {.rules = rules, .report = check_finding};
    audit_begin(&audit, &(struct state){0});
    for (size_t i = 1; i < rules->tags.count && i < 64; i++) {
        const struct known_tag *from = rules->tags.items[i - 1], *to = rules->tags.items[i];
        if (to->channel < 0) continue;
        graph_draw(rules, to->channel, i % 2 ? GRAPH_DOT : GRAPH_MERMAID, 64 * KIB, &out);
        buffer_clear(&out);
        audit_event(&audit, &(struct event){.channel = to->channel,
                                            .from = from->name,
                                            .to = to->name,
                                            .time_us = (int64_t)i * SECOND_US});
    }
    audit_end(&audit);
    coverage_each(&audit.coverage, ignore_entry, NULL);
    audit_free(&audit);
    buffer_free(&out);
}

void fuzz_config_file(const char *name, slice text) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of(name), text, &diagnostics);
    struct config *config = config_load(&files, true, &diagnostics);
    for (size_t i = 0; i < diagnostics.items.count; i++)
        if (!utf8_is_text(slice_of(((const struct diagnostic *)diagnostics.items.items[i])->message)))
            abort();
    if (!diagnostics.errors) exercise(&config->rules);
    config_free(config);
    diagnostics_free(&diagnostics);
}
