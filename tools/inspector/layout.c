#include "tools/inspector/layout.h"

#include "tools/inspector/subprocess.h"
#include <stdlib.h>
#include <uv.h>

#define PATIENCE_MS 5000

char *layout_graph(const char *dot, const char **problem) {
    static const char *const words[] = {
        "dot", "-q", "-Tjson0", "-Granksep=0.26", "-Gnodesep=0.3", "-Nheight=0.42", "-Nmargin=0.16,0.05",
        NULL};
    struct subprocess_result result = subprocess_run(
        &(struct subprocess){.words = words, .input = dot, .patience_ms = PATIENCE_MS, .shows_errors = true});
    if (result.output && *result.output && !result.status) return result.output;
    free(result.output);
    if (result.error == UV_ENOENT || result.error == UV_EACCES)
        *problem = "Install Graphviz (the package graphviz) to see state graphs.";
    else
        *problem = "Graphviz could not lay this graph out within 5 seconds. Try 'gameflow graph'.";
    return NULL;
}
