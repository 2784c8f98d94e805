/* Applies the config folder, and again whenever it is saved. It follows the path, not the folder that was
 * first there. */
#ifndef HOST_RELOAD_H
#define HOST_RELOAD_H

#include "server/service/service.h"
#include <uv.h>

struct reload;

/* `beside` is more files, applied with the folder's: NULL, or borrowed. NULL if memory ran out. It watches
 * nothing until the first reload_now. */
struct reload *reload_new(uv_loop_t *loop, struct service *service, const char *folder,
                          const struct config_files *beside, const struct logger *logger);

/* Reads the folder, watches all of it, and applies it. The log says what came of it; but a failure with no
 * rules yet in force is the caller's to sum up. */
enum apply_status reload_now(struct reload *reload);

void reload_stop(struct reload *reload);

/* Call once it has stopped and the loop has ended. */
void reload_free(struct reload *reload);

#endif
