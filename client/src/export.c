/* Writing a recording. */
#include "client/src/client.h"
#include "client/src/values/sized.h"

static gf_result check(gf_client *client, const char *path, const gf_export_options *options) {
    if (!client) return GF_ERR_ARGUMENT;
    if (!path || !*path) return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "An export needs a path.");
    if (options->run < 0)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "'run' is a run's number, or 0 for the current one.");
    return GF_OK;
}

gf_result gf_export_with_sized(gf_client *client, const char *path, const gf_export_options *given,
                               size_t options_size) {
    gf_export_options options;
    SIZED_READ(options, given, options_size);
    gf_result error = check(client, path, &options);
    return error ? error : exports_run(&client->exports, path, &options);
}

gf_result gf_export(gf_client *client, const char *path) {
    return gf_export_with_sized(client, path, NULL, 0);
}

gf_result gf_export_async_sized(gf_client *client, const char *path, const gf_export_options *given,
                                size_t options_size, gf_reply_fn on_done, void *user) {
    gf_export_options options;
    SIZED_READ(options, given, options_size);
    gf_result error = check(client, path, &options);
    return error ? error : exports_start(&client->exports, path, &options, on_done, user);
}
