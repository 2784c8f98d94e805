#include "tests/support/faults.h"

#include "tests/support/check.h"
#include "tests/support/disk.h"

/* Before any test, so that a VFS of the store's always lies on top of it. */
__attribute__((constructor)) static void start(void) {
    disk_register();
}

static void stop(void *faults) {
    disk_obey(NULL);
    system_unmap(faults, sizeof(struct faults));
}

struct faults *faults_start(void) {
    struct faults *faults = disk_map_faults();
    *faults = (struct faults){0};
    defer(stop, faults);
    return faults;
}

struct faults *faults_start_in_process(void) {
    struct faults *faults = faults_start();
    disk_obey(faults);
    return faults;
}
