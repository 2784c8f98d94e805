/* A file that claims to be a recording, opened and read in every way. */
#include "tests/support/fuzzing.h"
#include <gameflow_embed.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[64];

static void remove_files(void) {
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < 3; i++) {
        char name[80];
        snprintf(name, sizeof name, "%s%s", path, suffixes[i]);
        unlink(name);
    }
}

#define ASK(call)                                                                                            \
    do {                                                                                                     \
        gf_value *answer;                                                                                    \
        call;                                                                                                \
        free(gf_value_json(answer));                                                                         \
        gf_value_free(answer);                                                                               \
    } while (0)

static void read_all(gf_client *client) {
    int64_t seq = gf_seq(client), time_us = gf_since_us(client, GF_GLOBAL);
    ASK(gf_history(client, NULL, &answer));
    ASK(gf_history(client, &(gf_history_options){.channels = GF_BIT(GF_UI), .newest = true, .limit = 3},
                   &answer));
    ASK(gf_history(client,
                   &(gf_history_options){
                       .channels = GF_BIT(GF_GLOBAL), .run = gf_run(client), .before_time_us = time_us},
                   &answer));
    ASK(gf_status_at(client, seq / 2, &answer));
    ASK(gf_status_at_time(client, time_us - 1, &answer));
    ASK(gf_runs(client, 0, &answer));
    ASK(gf_markers(client, 0, 0, &answer));
    ASK(gf_revisions(client, 0, &answer));
    ASK(gf_config_get(client, 0, &answer));
    ASK(gf_allowed(client, GF_GLOBAL, NULL, &answer));
    gf_subscribe(client, &(gf_subscribe_options){.has_after = true, .after = seq / 2}, NULL);
    for (int i = 0; i < 4; i++) gf_poll(client);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    snprintf(path, sizeof path, "/tmp/gameflow-fuzz-XXXXXX");
    int fd = mkstemp(path);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size) abort();
    close(fd);
    gf_client *client;
    if (gf_open_embedded(&(gf_options){.async_limit = 1}, &(gf_embed_options){.db = path, .read_only = true},
                         &client) == GF_OK)
        read_all(client);
    gf_close(client);
    remove_files();
    return 0;
}
