#include "tools/cli/export.h"

#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/pager.h"
#include "tools/cli/terminal.h"

static struct buffer *begin_import(gf_client *draft, const char *part) {
    struct buffer *request = request_begin(draft, "import", 2);
    pack_text(request, part);
    return request;
}

static void import(gf_client *draft, const char *part, const msgpack_object *content) {
    pack_object(begin_import(draft, part), content);
    tell(draft);
}

static void import_markers(const msgpack_object *markers, void *draft) {
    import(draft, "markers", markers);
}

static void copy_configs(gf_client *source, gf_client *draft, int64_t run) {
    map_int(request_with_options(source, "revisions"), "run", run);
    const msgpack_object *revisions = object_get(keep(ask(source)), "revisions");
    import(draft, "revisions", revisions);
    EACH_ITEM (adoption, revisions) {
        if (!INT_OF(adoption, "revision")) continue;
        map_int(request_with_options(source, "config_get"), "revision", INT_OF(adoption, "revision"));
        import(draft, "config", ask(source));
    }
}

const msgpack_object *export_run(gf_client *source, int64_t number, const char *path, bool overwrite) {
    const msgpack_object *run = find_run(source, number),
                         *opening = snapshot_at(source, INT_OF(run, "first_seq") - 1);
    gf_client *draft = session_on_draft(output_begin(path, overwrite));
    struct map start = map_open(begin_import(draft, "start"));
    pack_object(map_key(start, "opening"), opening);
    pack_object(map_key(start, "run"), run);
    tell(draft);
    copy_configs(source, draft, INT_OF(run, "run"));
    struct pager pager = pager_of_run(source, run);
    for (const msgpack_object *events; (events = pager_page(&pager));) import(draft, "events", events);
    pager_close(&pager);
    each_page(source, "markers", "id", INT_OF(run, "run"), import_markers, draft);
    gf_close(draft);
    output_publish();
    return run;
}

int command_export(const struct cli *cli) {
    const char *path = cli->arguments[0];
    output_spare_input(path, FLAG(cli, db));
    const msgpack_object *run =
        export_run(session_for_copying(cli), chosen_run(cli), path, FLAG(cli, force) != NULL);
    if (!answer_in_json(cli, run))
        print(STYLE_PLAIN, "Wrote %s: run %" PRId64 ", %" PRId64 " events.\n", path, INT_OF(run, "run"),
              INT_OF(run, "events"));
    return STATUS_DONE;
}
