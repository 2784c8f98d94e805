/* Makes gameflowd-faulty of the daemon: the linker sends its call of vfs_register here, so that the faulty
 * disk comes to lie between the daemon's VFS and the system's. */
#include "tests/support/disk.h"

void register_both(void) __asm__("__wrap_vfs_register");
void register_daemons(void) __asm__("__real_vfs_register");

void register_both(void) {
    disk_register();
    disk_obey(disk_map_faults());
    register_daemons();
}
