/* Other languages cannot call an inline function, so the library has a copy of each of the header's
 * shorthands.
 */
#define GF_SHORTHAND GF_API
#include <gameflow.h>
