#include "tests/support/report.h"

#include "tests/support/process.h"

const char *report_cases(const char *path) {
    return run(0, text("python3 -X utf8 '%s' '%s'", source_path("tests/support/report.py"), path));
}
