/* What came of applying a set of config files. */
#ifndef SERVICE_APPLY_STATUS_H
#define SERVICE_APPLY_STATUS_H

enum apply_status { APPLY_DONE, APPLY_INVALID, APPLY_NOT_STORED };

#endif
