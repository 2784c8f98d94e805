/* A second process that follows the game, and knows nothing of it but its states. */
#include <gameflow.h>
#include <stdio.h>

static void choose_track(void *flow) {
    const char *track = gf_is_current(flow, GF_GLOBAL, "InGame.Paused") ? "the chase theme, muffled"
                        : gf_is_under(flow, GF_GLOBAL, "InGame")        ? "the chase theme"
                        : gf_is_current(flow, GF_GLOBAL, "GameOver")    ? "a sad trombone"
                                                                        : "the menu theme";
    printf("music: %s\n", track);
    fflush(stdout);
}

static void on_change(const gf_event *event, void *flow) {
    (void)event;
    choose_track(flow);
}

int main(void) {
    gf_client *flow;
    if (gf_open(&(gf_options){.name = "music", .connect_later = true}, &flow) != GF_OK) return 1;
    gf_subscribe(
        flow,
        &(gf_subscribe_options){
            .on_change = on_change, .on_gap = choose_track, .user = flow, .channels = GF_BIT(GF_GLOBAL)},
        NULL);
    choose_track(flow);
    while (!ferror(stdout)) { /* a tool sleeps until there is news; a game would only poll */
        gf_wait(flow, -1);
        gf_poll(flow);
    }
    gf_close(flow);
    return 0;
}
