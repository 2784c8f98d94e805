/* How `gameflow` and the programs that it starts end. */
#ifndef SHARED_EXIT_STATUS_H
#define SHARED_EXIT_STATUS_H

enum status { STATUS_DONE, STATUS_NO, STATUS_USAGE, STATUS_NO_DAEMON, STATUS_TIMED_OUT, STATUS_DAEMON_ERROR };

#endif
