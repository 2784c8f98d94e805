/* Giving up the core. */
#ifndef PROTO_OS_WAIT_H
#define PROTO_OS_WAIT_H

enum wait_result { WAIT_READY, WAIT_TIMED_OUT, WAIT_INTERRUPTED };

/* Sleeps until the time is up or a signal is handled. A negative time has no limit. */
enum wait_result wait_asleep(int timeout_ms);

/* Lets a thread that wants this core run first. */
void wait_for_others(void);

#endif
