/* gameflow-fleet, which `gameflow publish` and `gameflow collect` start. It is a program apart so that
 * nothing else needs NATS. */
#include "proto/os/process.h"
#include "tools/fleet/collect.h"
#include "tools/fleet/publish.h"
#include "tools/shared/standard_files.h"

int main(int argc, char **argv) {
    standard_files_reserve();
    process_survive_closed_pipes();
    process_survive_file_size_limit();
    struct settings settings = settings_read(argc, argv);
    struct broker broker;
    broker_open(&broker, &settings);
    enum status status = settings.folder ? collect(&broker) : publish(&broker);
    broker_close(&broker);
    return (int)status;
}
