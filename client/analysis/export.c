#include "client/analysis/export.h"

#include "client/analysis/list_pager.h"
#include "client/analysis/pager.h"
#include "client/analysis/query.h"
#include <assert.h>
#include <gameflow_embed.h>

#define DRAFT_TIMEOUT_MS 3600000

/* Each part is freed once it is in the params, so that it is not held while the draft stores it. */
struct copy {
    gf_client *source, *draft;
    gf_builder *params;
    struct run_summary run;
    bool (*must_stop)(void);
    struct failure *failure;
};

static gf_builder *begin_import(const struct copy *copy, const char *part) {
    gf_builder_clear(copy->params);
    gf_build_string(copy->params, part);
    return copy->params;
}

/* The failure names no client, as the draft is closed before the caller sees it. */
static gf_result import(const struct copy *copy) {
    if (copy->must_stop && copy->must_stop())
        return failure_set(copy->failure, GF_ERR_ARGUMENT, "The export was stopped.");
    gf_result result = gf_call(copy->draft, "import", copy->params, NULL);
    if (result) failure_set(copy->failure, result, "%s", gf_last_error(copy->draft));
    return result;
}

static gf_result check_source(const struct copy *copy, gf_result result) {
    return failure_check(copy->failure, copy->source, result);
}

/* The source's row of `instances` has it, unless that is version 0.1.0, which refuses the option. */
static gf_result find_history(const struct copy *copy, const gf_value *opening, gf_value **answer) {
    gf_builder_clear(copy->params);
    gf_build_map(copy->params);
    entry_value(copy->params, "name", gf_value_get(opening, "instance"));
    gf_build_end(copy->params);
    gf_result result = gf_call(copy->source, "instances", copy->params, answer);
    return result == GF_ERR_BAD_REQUEST ? GF_OK : check_source(copy, result);
}

static gf_result copy_start(const struct copy *copy, const gf_value *run) {
    gf_value *opening, *listed = NULL;
    gf_result result = check_source(copy, gf_status_at(copy->source, copy->run.first_seq - 1, &opening));
    if (!result) result = find_history(copy, opening, &listed);
    if (result) {
        gf_value_free(opening);
        return result;
    }
    const gf_value *history = gf_value_get(gf_value_at(gf_value_get(listed, "instances"), 0), "history");
    gf_builder *start = begin_import(copy, "start");
    gf_build_map(start);
    entry_value(start, "opening", opening);
    entry_value(start, "run", run);
    if (history) entry_value(start, "history", history);
    gf_build_end(start);
    gf_value_free(listed);
    gf_value_free(opening);
    return import(copy);
}

static gf_result copy_config(const struct copy *copy, int64_t revision) {
    gf_value *config;
    gf_result result = check_source(copy, gf_config_get(copy->source, revision, &config));
    if (result) return result;
    gf_build_value(begin_import(copy, "config"), config);
    gf_value_free(config);
    return import(copy);
}

static bool is_adopted(const gf_value *adoptions, int64_t revision) {
    for (size_t i = 0; i < gf_value_count(adoptions); i++)
        if (INT_OF(gf_value_at(adoptions, i), "revision") == revision) return true;
    return false;
}

/* The revision before a change may have ruled no event, and yet a refusal. Version 0.1.0 lists no changes. */
static gf_result copy_config_changes(const struct copy *copy, const gf_value *changes,
                                     const gf_value *adoptions) {
    if (!gf_value_count(changes)) return GF_OK;
    gf_build_value(begin_import(copy, "changes"), changes);
    gf_result result = import(copy);
    for (size_t i = 0; i < gf_value_count(changes) && !result; i++) {
        int64_t before = INT_OF(gf_value_at(changes, i), "revision") - 1;
        if (before > 0 && !is_adopted(adoptions, before)) result = copy_config(copy, before);
    }
    return result;
}

static gf_result copy_configs(const struct copy *copy) {
    gf_value *answer;
    gf_result result = check_source(copy, gf_revisions(copy->source, copy->run.number, &answer));
    if (result) return result;
    const gf_value *adoptions = gf_value_get(answer, "revisions");
    gf_build_value(begin_import(copy, "revisions"), adoptions);
    result = import(copy);
    for (size_t i = 0; i < gf_value_count(adoptions) && !result; i++) {
        int64_t revision = INT_OF(gf_value_at(adoptions, i), "revision");
        if (revision) result = copy_config(copy, revision);
    }
    if (!result) result = copy_config_changes(copy, gf_value_get(answer, "changes"), adoptions);
    gf_value_free(answer);
    return result;
}

static gf_result copy_events(const struct copy *copy) {
    struct pager pager = pager_of_run(copy->source, &copy->run);
    while (pager_next_block(&pager, copy->failure)) {
        if (pager.block)
            gf_build_value(begin_import(copy, "block"), pager.block);
        else
            gf_build_value(begin_import(copy, "events"), pager.events);
        pager_close(&pager);
        if (import(copy)) break;
    }
    pager_close(&pager);
    return copy->failure->result;
}

static gf_result copy_list(const struct copy *copy, struct list_pager pager) {
    for (const gf_value *items; (items = list_pager_next(&pager, copy->failure));) {
        gf_build_value(begin_import(copy, pager.list), items);
        list_pager_close(&pager);
        if (import(copy)) break;
    }
    list_pager_close(&pager);
    return copy->failure->result;
}

static gf_result open_draft(struct copy *copy, const char *path) {
    gf_error error;
    gf_options options = {.timeout_ms = DRAFT_TIMEOUT_MS, .async_limit = 1, .error = &error};
    gf_result result = gf_open_embedded(&options, &(gf_embed_options){.draft = path}, &copy->draft);
    if (result == GF_OK) return GF_OK;
    if (result == GF_ERR_MEMORY) return failure_no_memory(copy->failure);
    return failure_set(copy->failure, GF_ERR_ARGUMENT, "%s", error.message);
}

gf_result export_run(gf_client *source, const gf_value *run, const char *draft_path, bool (*must_stop)(void),
                     struct failure *failure) {
    assert(run && draft_path && !failure->result);
    struct copy copy = {.source = source,
                        .params = gf_builder_new(),
                        .run = run_summary_of(run),
                        .must_stop = must_stop,
                        .failure = failure};
    if (!copy.params) return failure_no_memory(failure);
    gf_result result = open_draft(&copy, draft_path);
    if (!result) result = copy_start(&copy, run);
    if (!result) result = copy_configs(&copy);
    if (!result) result = copy_events(&copy);
    if (!result) result = copy_list(&copy, list_pager_of_markers(source, copy.run.number));
    if (!result) result = copy_list(&copy, list_pager_of_refusals(source, copy.run.number));
    gf_builder_free(copy.params);
    gf_close(copy.draft);
    return result;
}
