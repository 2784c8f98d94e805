#include "tools/cli/rehearsal.h"

#include "client/analysis/opening.h"

gf_client *rehearsal_open(const struct cli *cli, gf_client *source, const gf_value *snapshot) {
    gf_client *copy = session_stand_in(cli, source);
    gf_builder *params = new_builder();
    gf_build_list(params);
    opening_build(params, snapshot);
    gf_build_end(params);
    gf_build_map(params);
    entry_bool(params, "new_run", true);
    ask_with_options(copy, "replay", params);
    return copy;
}
