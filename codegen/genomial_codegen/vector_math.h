#include <math.h>

/* glibc has vector versions of these. The declarations let GCC call them without -ffast-math. */
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((simd("notinbranch"), const))
#if __GLIBC_PREREQ(2, 22)
VECTORISED double exp(double), log(double), sin(double), cos(double), pow(double, double);
#endif
#if __GLIBC_PREREQ(2, 35)
VECTORISED double tan(double), tanh(double), asin(double), acos(double), atan(double);
#endif
#endif
