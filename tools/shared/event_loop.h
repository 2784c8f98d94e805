/* The end of a libuv loop. */
#ifndef SHARED_EVENT_LOOP_H
#define SHARED_EVENT_LOOP_H

#include <uv.h>

/* Closes each handle that is still open, and then the loop. Their memory must last until it returns. */
void event_loop_close(uv_loop_t *loop);

#endif
