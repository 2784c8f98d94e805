/* JUnit reports, as a real XML parser reads them. */
#ifndef TESTS_REPORT_H
#define TESTS_REPORT_H

/* A line for each case, "outcome|class|name|file|line|message", and then its text, indented. The test fails
 * unless the file is well-formed and its totals are right. */
const char *report_cases(const char *path);

#endif
