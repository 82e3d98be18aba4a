/* The kernel's interface. cffi reads this file too, so it holds declarations only. */

/* One of the user's own operators on a tile of rows. It also stores its slopes, if it is given
 * places for them. */
typedef void (*Own)(double *v, const double *const *arguments, double *const *slopes);

/* Programs, the rows to run them on, and memory to work in. */
typedef struct {
    int64_t programs;
    const uint32_t *tape;     /* every program's nodes in prefix order, end to end */
    const double *parameters; /* programs x width */
    int64_t width;
    const double *columns;    /* input i on row r is at [i * across + r * down] */
    int64_t across, down, rows;
    int64_t longest;          /* nodes in the longest program */
    const Own *own;           /* by code, from the first that is not built in */
    char *workspace;          /* at least workspace_bytes(longest, width) */
} Job;

int64_t workspace_bytes(int64_t longest, int64_t width);

void values(const Job *job, double *out);
void ranges(const Job *job, double *lows, double *highs);
void trace(const Job *job, double *node_values, double *node_adjoints);
void variances(const Job *job, const double *factors, double *out_values, double *out_variances);
void normal_equations(const Job *job, const double *target, const double *weights, int degree,
                      const double *smoothing, double *losses, double *curvatures,
                      double *gradients);
int64_t losses_bytes(int64_t most_steps);
void losses(const Job *job, int64_t most_steps, void *memory, const double *target,
            const double *weights, int degree, double *out);
