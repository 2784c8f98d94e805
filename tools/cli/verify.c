/* verify: which recorded playthroughs would these rules break? */
#include "client/analysis/held_state.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/played.h"
#include "tools/cli/reading.h"
#include "tools/cli/verify_report.h"

struct verifying {
    int64_t run; /* 0 for all */
    struct audit audit;
    struct verify_report report;
    const struct recording *recording; /* NULL while findings are not wanted */
};

static void take_finding(const struct finding *finding, void *context) {
    struct verifying *verifying = context;
    if (verifying->recording) verify_report_finding(&verifying->report, verifying->recording, finding);
}

static gf_result begin_history(struct verifying *verifying, gf_client *client, struct failure *failure) {
    struct run_summary run;
    struct held_state opening = {0};
    gf_result result = verifying->run ? run_summary_find(client, verifying->run, &run, failure)
                                      : run_summary_find_oldest(client, &run, failure);
    if (!result) result = held_state_load(&opening, client, run.first_seq - 1, failure);
    if (!result) audit_begin(&verifying->audit, &opening.state);
    held_state_free(&opening);
    return result;
}

/* Returns whether it was played. */
static bool audit_history(struct verifying *verifying, gf_client *client, struct failure *failure) {
    struct pager pager = {.client = client, .filter.run = verifying->run};
    bool is_played = false;
    for (struct event event; pager_next_event(&pager, &event, failure);) {
        if (!is_played) is_played = played_by_client(&event);
        audit_event(&verifying->audit, &event);
    }
    pager_close(&pager);
    if (failure->result) verifying->recording = NULL; /* its last move may be cut short */
    audit_end(&verifying->audit);
    if (verifying->audit.failed) must_have(NULL);
    return is_played;
}

static gf_result verify_recording(const struct recording *recording, gf_client *client, void *context,
                                  struct failure *failure) {
    struct verifying *verifying = context;
    int64_t checked_before = verifying->audit.checked;
    verifying->recording = recording;
    if (begin_history(verifying, client, failure)) return failure->result;
    bool is_played = audit_history(verifying, client, failure);
    if (failure->result) return failure->result;
    const char *why_unchecked = NULL;
    if (!is_played)
        why_unchecked = "no client changed a state in it.";
    else if (verifying->audit.checked == checked_before)
        why_unchecked = "its changes were all forced, and those skip the rules.";
    verify_report_read(&verifying->report, recording, why_unchecked);
    return GF_OK;
}

static void take_unreadable(const struct recording *recording, const char *message, void *context) {
    verify_report_unreadable(&((struct verifying *)context)->report, recording, message);
}

static void take_left_out(const struct recording *recording, const char *why, void *context) {
    verify_report_unchecked(&((struct verifying *)context)->report, recording, why);
}

int command_verify(const struct cli *cli) {
    if (!FLAG(cli, config) || (!cli->count && !FLAG(cli, db)))
        fail(STATUS_USAGE, "Usage: gameflow verify --config DIR FILE|DIR...");
    struct verifying verifying = {.run = chosen_run(cli)};
    struct config *config = load_config_or_fail(FLAG(cli, config));
    verifying.audit = (struct audit){.rules = &config->rules, .report = take_finding, .context = &verifying};
    verifying.audit.coverage.rules = &config->rules; /* it is listed even if no history begins */
    verify_report_begin(&verifying.report, cli);
    struct recording_reader reader = {.read = verify_recording,
                                      .on_unreadable = take_unreadable,
                                      .on_left_out = take_left_out,
                                      .context = &verifying};
    recordings_read(cli, 0, &reader);
    int status = verify_report_end(&verifying.report, &verifying.audit);
    audit_free(&verifying.audit);
    config_free(config);
    return status;
}
