/* Runs a fuzz target on the named files, with any compiler, so that every finding stays a test. */
#include "tests/support/fuzzing.h"
#include <stdio.h>

int main(int argc, char **argv) {
    static uint8_t data[1 << 20];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rbe");
        if (!file) return 1;
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
    }
    printf("replayed %d\n", argc - 1);
    return 0;
}
