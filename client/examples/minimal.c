/* The least that a game needs: open, listen, change, poll, read. */
#include <gameflow.h>
#include <stdio.h>

static void on_change(const gf_event *event, void *user) {
    (void)user;
    printf("%s: %s\n", gf_channel_name(event->channel), event->to);
}

int main(void) {
    gf_client *flow;
    gf_outcome outcome;
    if (gf_open(&(gf_options){.name = "my-game"}, &flow) != GF_OK) return 1;
    gf_subscribe(flow, &(gf_subscribe_options){.on_change = on_change}, NULL);
    if (gf_set(flow, GF_GLOBAL, "Loading", NULL, &outcome) != GF_OK) puts(outcome.message);
    gf_poll(flow); /* once a frame: callbacks run here */
    printf("loading: %d\n", gf_is_current(flow, GF_GLOBAL, "Loading"));
    gf_close(flow);
    return 0;
}
