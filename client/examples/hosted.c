/* A game that hosts itself. While it runs, edit its rules, or attach with `gameflow status` or `gameflow
 * inspect`. It ends when Global reaches GameOver: example-hosted [CONFIG_FOLDER] */
#include <gameflow_host.h>
#include <stdio.h>

static void show_log(gf_log_level level, const char *message, void *user) {
    (void)user;
    fprintf(level == GF_LOG_INFO ? stdout : stderr, "%s\n", message);
}

static void show_change(const gf_event *event, void *user) {
    (void)user;
    printf("%s: %s\n", gf_channel_name(event->channel), event->to);
}

int main(int argc, char **argv) {
    gf_error error;
    gf_client *flow;
    gf_host_options host = {.config_dir = argc > 1 ? argv[1] : "client/examples/config",
                            .listen = GF_LISTEN_DEFAULT,
                            .on_log = show_log};
    if (gf_open_hosted(&(gf_options){.name = "hosted-game", .error = &error}, &host, &flow) != GF_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    gf_subscribe(flow, &(gf_subscribe_options){.on_change = show_change}, NULL);
    while (!gf_is_under(flow, GF_GLOBAL, "GameOver")) {
        fflush(stdout);
        gf_wait(flow, 16); /* in place of a frame's work */
        gf_poll(flow);
    }
    gf_close(flow);
    return 0;
}
