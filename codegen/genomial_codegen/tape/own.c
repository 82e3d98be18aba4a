/* One of the user's own operators, for the tape kernel. This is a template, which source.py fills. */
$vector_math

#define EACH_ROW _Pragma("omp simd") for (int row = 0; row < $tile; row++)

void own(double *v, const double *const *arguments, double *const *slopes) {
    const double *a = arguments[0], *b = arguments[1], *c = arguments[2], *d = arguments[3];
    if (!slopes) {
$value
    } else {
        double *by_a = slopes[0], *by_b = slopes[1], *by_c = slopes[2], *by_d = slopes[3];
$value_and_slopes
    }
}
