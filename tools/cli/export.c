#include "tools/cli/export.h"

#include "client/analysis/export.h"
#include "proto/os/process.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"

void write_run(gf_client *source, const gf_value *run, const char *path, bool overwrite) {
    struct failure failure = {0};
    gf_result result = export_run(source, run, output_begin(path, overwrite), process_is_ending, &failure);
    output_heed_stop();
    if (result) fail_with(&failure);
    output_publish();
}

const gf_value *write_recording(gf_client *source, int64_t number, const char *path, bool overwrite) {
    struct failure failure = {0};
    gf_value *found;
    if (run_summary_find_answer(source, number, &found, &failure)) fail_with(&failure);
    const gf_value *run = keep(found);
    write_run(source, run, path, overwrite);
    return run;
}

int command_export(const struct cli *cli) {
    const char *path = cli->arguments[0];
    output_spare_input(path, FLAG(cli, db));
    int64_t number = chosen_run(cli);
    const gf_value *run = write_recording(session_for_copying(cli), number, path, FLAG(cli, force) != NULL);
    if (!answer_in_json(cli, run))
        print(STYLE_PLAIN, "Wrote %s: run %" PRId64 ", %" PRId64 " events.\n", path, INT_OF(run, "run"),
              INT_OF(run, "events"));
    return STATUS_DONE;
}
