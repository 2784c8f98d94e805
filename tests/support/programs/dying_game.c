/* A game that leaves a will at the given address, and is killed with replies unread and with writes that the
 * service may not have come to. */
#include "tests/support/system.h"
#include <gameflow.h>

int main(int argc, char **argv) {
    gf_client *flow;
    if (argc != 2) return 2;
    if (gf_open(&(gf_options){.address = argv[1], .token = "full", .timeout_ms = 30000}, &flow)) return 1;
    if (gf_set_will(flow, &(gf_step){GF_SYSTEMS, "Lost"}, 1)) return 1;
    gf_set_async(flow, GF_SYSTEMS, "Joining", NULL, NULL, NULL);
    gf_set_async(flow, GF_SYSTEMS, "Online", NULL, NULL, NULL);
    system_die();
}
