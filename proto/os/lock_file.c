#include "proto/os/lock_file.h"

int lock_file_refuse(const char *guarded, const char *what, struct fault *fault) {
    return FAULT(
        fault,
        "The %s %s is already in use by another GameFlow process. Stop that one, or choose another path.",
        what, guarded);
}

int lock_file_explain(os_error error, const char *guarded, const char *what, struct fault *fault) {
    if (os_error_is(error, OS_LOCKED)) return lock_file_refuse(guarded, what, fault);
    return FAULT(fault, "Cannot lock the %s %s: %s. Check that its folder exists and is writable.", what,
                 guarded, os_error_text(error));
}
