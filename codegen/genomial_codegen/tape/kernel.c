/* The tape kernel: an interpreter whose every instruction is a vector loop over a tile of rows.
 *
 * This is a template. source.py fills each placeholder from the operator and loss tables.
 * There is no static state: all memory belongs to the caller, so threads may share the kernel.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

$vector_math
$interface

$alphabet

#if defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX__)
#define LANES 4
#else
#define LANES 2
#endif

#define TILE $tile /* rows at a time: a program's values and adjoints then stay in the L1 cache */
#define BLOCK 3 /* J'J is summed in blocks of BLOCK x BLOCK, which fit in any CPU's registers */
#define EACH_ROW for (int row = 0; row < TILE; row++)

typedef double Vector __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef double Tile[TILE];
typedef struct { double low[LANES], high[LANES], nan[LANES]; } Range;

typedef struct {
    uint32_t code;
    int32_t arguments[MOST_ARITY]; /* their nodes; unused places hold the root */
    int32_t wanted;        /* whether anything needs this node's adjoint */
    const double *value;   /* its own tile, or rows of an input */
    const double *adjoint; /* its own tile, or its parent's adjoint if they are equal */
} Node;

/* One program, linked and ready to run. */
typedef struct {
    int size, parameters;
    Node *nodes;
    int32_t *stack;
    Tile *values, *adjoints;
    double *residual, *zeros;
    Vector *sums;
    const double **jacobian;
} Machine;

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t whole_blocks(int64_t count) { return (count + BLOCK - 1) / BLOCK * BLOCK; }
static double finite_or_zero(double x) { return fabs(x) < HUGE_VAL ? x : 0.0; }

static int is_operator(uint32_t code) { return code < sizeof ARITY; }
static int is_own(uint32_t code) { return code >= FIRST_OWN; }
static int is_input(uint32_t code) { return code - FIRST_INPUT < MAX_INPUTS; }

/* ---- Memory ---- */

int64_t workspace_bytes(int64_t longest, int64_t width) {
    int64_t side = whole_blocks(width + 1);
    return 64 + (2 * longest + 2) * sizeof(Tile) + side * side * sizeof(Vector) +
           side * sizeof(double *) + longest * (sizeof(Node) + sizeof(int32_t));
}

static Machine carve(const Job *job) {
    int64_t side = whole_blocks(job->width + 1);
    Machine m;
    m.values = (Tile *)(((uintptr_t)job->workspace + 63) & ~(uintptr_t)63);
    m.adjoints = m.values + job->longest;
    m.residual = m.adjoints[job->longest];
    m.zeros = m.residual + TILE;
    m.sums = (Vector *)(m.zeros + TILE);
    m.jacobian = (const double **)(m.sums + side * side);
    m.nodes = (Node *)(m.jacobian + side);
    m.stack = (int32_t *)(m.nodes + job->longest);
    memset(m.zeros, 0, sizeof(Tile));
    return m;
}

/* Copy up to a tile of rows. A short tile repeats its last row, so it stays in every domain. */
static void pad(double *restrict tile, const double *restrict rows, int count) {
    memcpy(tile, rows, count * sizeof(double));
    for (int row = count; row < TILE; row++) tile[row] = rows[count - 1];
}

/* An input on `count` rows from `start`: where they lie if they fill a tile, and else in `tile`. */
static const double *fetch(double *restrict tile, const Job *job, uint32_t code, int64_t start, int count) {
    const double *rows = job->columns + (code - FIRST_INPUT) * job->across + start * job->down;
    if (count == TILE && job->down == 1) return rows;
    for (int row = 0; row < count; row++) tile[row] = rows[row * job->down];
    for (int row = count; row < TILE; row++) tile[row] = tile[count - 1];
    return tile;
}

static void store(double *restrict rows, const double *restrict tile, int count) {
    if (count == TILE) {
        EACH_ROW rows[row] = tile[row];
    } else {
        memcpy(rows, tile, count * sizeof(double));
    }
}

/* ---- Running one program ---- */

/* The nodes of the program that starts the tape, and how many of them are parameters. */
static int measure(const uint32_t *tape, int *parameters) {
    int size = *parameters = 0;
    for (int missing = 1; missing; size++) {
        missing += is_operator(tape[size]) ? ARITY[tape[size]] - 1 : -1;
        *parameters += tape[size] == PARAMETER;
    }
    return size;
}

static double literal(uint32_t code) { return code == PI ? PI_VALUE : (double)code - LITERAL_ZERO; }

/* Link the program that starts the tape, and spread its constants. Returns the tape's rest. */
static const uint32_t *load(Machine *m, const uint32_t *tape, const double *parameters) {
    m->size = measure(tape, &m->parameters);
    int depth = 0, unread = m->parameters;
    for (int i = m->size - 1; i >= 0; i--) {
        Node *node = &m->nodes[i];
        uint32_t code = tape[i];
        *node = (Node){.code = code, .wanted = code == PARAMETER, .value = m->values[i]};
        if (is_operator(code)) {
            for (int k = 0; k < ARITY[code]; k++) {
                node->arguments[k] = m->stack[--depth];
                node->wanted |= m->nodes[node->arguments[k]].wanted;
            }
        } else if (!is_input(code)) {
            double constant = code == PARAMETER ? parameters[--unread] : literal(code);
            EACH_ROW m->values[i][row] = constant;
        }
        m->stack[depth++] = i;
    }
    return tape + m->size;
}

#define OPERANDS \
    const double *restrict a, const double *restrict b, const double *restrict c, const double *restrict d
#define ARGUMENT(k) nodes[node->arguments[k]].value
#define ARGUMENTS ARGUMENT(0), ARGUMENT(1), ARGUMENT(2), ARGUMENT(3)

/* Inlined, each case fetches only the arguments that it has. */
__attribute__((always_inline)) static inline void compute(uint32_t code, double *restrict v, OPERANDS) {
    switch (code) {
$values
    }
}

/* Every node's value on `count` rows from `start`. If a backward pass follows, an own operator
 * leaves its slopes in its arguments' adjoints, since they share most of its work. */
static void forward(Machine *m, const Job *job, int64_t start, int count, int with_slopes) {
    Node *nodes = m->nodes;
    for (int i = m->size - 1; i >= 0; i--) {
        Node *node = &nodes[i];
        if (is_operator(node->code) && is_own(node->code)) {
            const int32_t *k = node->arguments;
            double *slopes[] = {m->adjoints[k[0]], m->adjoints[k[1]], m->adjoints[k[2]], m->adjoints[k[3]]};
            job->own[node->code - FIRST_OWN](m->values[i], (const double *[]){ARGUMENTS},
                                             with_slopes && node->wanted ? slopes : NULL);
        } else if (is_operator(node->code)) {
            compute(node->code, m->values[i], ARGUMENTS);
        } else if (is_input(node->code)) {
            node->value = fetch(m->values[i], job, node->code, start, count);
        }
    }
}

/* The adjoint of one argument from its operator's adjoint `g`. Returns where it is stored. */
static inline const double *chain(uint32_t code, int argument, double *restrict out,
                                  const double *restrict g, OPERANDS, const double *restrict v) {
    switch (MOST_ARITY * code + argument) {
$adjoints
    default: EACH_ROW out[row] = finite_or_zero(g[row]*out[row]);
    }
    return out;
}

/* Every wanted node's adjoint, times the root's, which the caller has put in its tile. */
static void backward(Machine *m) {
    Node *nodes = m->nodes;
    nodes[0].adjoint = m->adjoints[0];
    for (int i = 0; i < m->size; i++) {
        const Node *node = &nodes[i];
        if (!is_operator(node->code) || !node->wanted) continue;
        for (int argument = 0; argument < ARITY[node->code]; argument++) {
            int child = node->arguments[argument];
            if (!nodes[child].wanted) continue;
            nodes[child].adjoint =
                chain(node->code, argument, m->adjoints[child], node->adjoint, ARGUMENTS, node->value);
        }
    }
}

/* Point m->jacobian at the parameters' adjoints, in order. */
static void gather_jacobian(Machine *m) {
    for (int i = 0, column = 0; i < m->size; i++)
        if (m->nodes[i].code == PARAMETER) m->jacobian[column++] = m->nodes[i].adjoint;
}

/* ---- Sums over rows ---- */

static double add_up(const double *terms, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += terms[i];
    return total;
}

/* Charge a tile's residuals to `total`, and scale them by `root`, the root of their weights. */
static void charge(int degree, double s, const double *restrict w, double *restrict r,
                   double *restrict root, double *restrict total) {
    switch (degree) {
$losses
    }
    EACH_ROW r[row] *= root[row];
}

/* Add the products of all pairs of tiles to the lower triangle of a side x side matrix. */
static void add_products(Vector *restrict sums, const double *const *tiles, int side) {
    for (int top = 0; top < side; top += BLOCK)
        for (int left = 0; left <= top; left += BLOCK) {
            Vector *corner = sums + top * side + left, block[BLOCK][BLOCK];
            for (int i = 0; i < BLOCK; i++)
                for (int j = 0; j < BLOCK; j++) block[i][j] = corner[i * side + j];
            for (int row = 0; row < TILE; row += LANES)
                for (int i = 0; i < BLOCK; i++)
                    for (int j = 0; j < BLOCK; j++)
                        block[i][j] += *(const Vector *)(tiles[top + i] + row) *
                                       *(const Vector *)(tiles[left + j] + row);
            for (int i = 0; i < BLOCK; i++)
                for (int j = 0; j < BLOCK; j++) corner[i * side + j] = block[i][j];
        }
}

/* Sum the loaded program's [J r]'W[J r] into m->sums. Returns its loss, as soon as undefined. */
static double accumulate(Machine *m, const Job *job, const double *target, const double *weights,
                         int degree, double smoothing, int side) {
    Tile y, w, total = {0};
    memset(m->sums, 0, side * side * sizeof(Vector));
    for (int64_t start = 0; start < job->rows; start += TILE) {
        int count = smaller(TILE, job->rows - start), undefined = 0;
        const double *ys = target + start, *ws = weights + start;
        if (count < TILE) {
            pad(y, ys, count);
            EACH_ROW w[row] = row < count ? ws[row] : 0;
            ys = y, ws = w;
        }
        forward(m, job, start, count, 1);
        const double *restrict predicted = m->nodes[0].value;
        EACH_ROW m->residual[row] = ys[row] - predicted[row];
        charge(degree, smoothing, ws, m->residual, m->adjoints[0], total);
        EACH_ROW undefined |= !(total[row] < HUGE_VAL);
        if (undefined) return HUGE_VAL;

        backward(m);
        gather_jacobian(m);
        for (int i = m->parameters; i < side; i++)
            m->jacobian[i] = i == m->parameters ? m->residual : m->zeros;
        add_products(m->sums, m->jacobian, side);
    }
    return add_up(total, TILE);
}

/* For each row of a tile, the squared length of L j, where L is lower triangular. */
static void squared_lengths(double *restrict out, const double *const *tiles, int count,
                            const double *lower, int64_t width) {
    enum { RUN = 8 }; /* vectors at a time, to keep the multipliers busy */
    for (int start = 0; start < TILE; start += RUN * LANES) {
        Vector total[RUN] = {0};
        for (int i = 0; i < count; i++) {
            Vector entry[RUN] = {0};
            for (int j = 0; j <= i; j++)
                for (int k = 0; k < RUN; k++)
                    entry[k] += lower[i * width + j] * ((const Vector *)(tiles[j] + start))[k];
            for (int k = 0; k < RUN; k++) total[k] += entry[k] * entry[k];
        }
        memcpy(out + start, total, sizeof total);
    }
}

/* Stretch a range, kept lane by lane, over a tile. A value that is not finite spoils `nan`. */
static void widen(Range *restrict range, const double *restrict tile) {
    for (const double *v = tile; v < tile + TILE; v += LANES) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            range->low[lane] = v[lane] < range->low[lane] ? v[lane] : range->low[lane];
            range->high[lane] = v[lane] > range->high[lane] ? v[lane] : range->high[lane];
            range->nan[lane] += v[lane] * 0;
        }
    }
}

/* ---- The interface ---- */

void values(const Job *job, double *out) {
    Machine m = carve(job);
    const uint32_t *tape = job->tape;
    for (int64_t p = 0; p < job->programs; p++, out += job->rows) {
        tape = load(&m, tape, job->parameters + p * job->width);
        for (int64_t start = 0; start < job->rows; start += TILE) {
            int count = smaller(TILE, job->rows - start);
            forward(&m, job, start, count, 0);
            store(out + start, m.nodes[0].value, count);
        }
    }
}

void ranges(const Job *job, double *lows, double *highs) {
    Machine m = carve(job);
    const uint32_t *tape = job->tape;
    for (int64_t p = 0; p < job->programs; p++, lows += m.size, highs += m.size) {
        tape = load(&m, tape, job->parameters + p * job->width);
        Range *seen = (Range *)m.adjoints; /* no adjoints are computed here */
        for (int i = 0; i < m.size; i++)
            for (int lane = 0; lane < LANES; lane++)
                seen[i].low[lane] = HUGE_VAL, seen[i].high[lane] = -HUGE_VAL, seen[i].nan[lane] = 0;
        for (int64_t start = 0; start < job->rows; start += TILE) {
            forward(&m, job, start, smaller(TILE, job->rows - start), 0);
            for (int i = 0; i < m.size; i++) widen(&seen[i], m.nodes[i].value);
        }
        for (int i = 0; i < m.size; i++) {
            double low = HUGE_VAL, high = -HUGE_VAL, nan = add_up(seen[i].nan, LANES);
            for (int lane = 0; lane < LANES; lane++) {
                low = fmin(low, seen[i].low[lane]);
                high = fmax(high, seen[i].high[lane]);
            }
            lows[i] = low + nan, highs[i] = high + nan;
        }
    }
}

void trace(const Job *job, double *node_values, double *node_adjoints) {
    Machine m = carve(job);
    load(&m, job->tape, job->parameters);
    for (int i = 0; i < m.size; i++) m.nodes[i].wanted = 1;
    EACH_ROW m.adjoints[0][row] = 1;
    for (int64_t start = 0; start < job->rows; start += TILE) {
        int count = smaller(TILE, job->rows - start);
        forward(&m, job, start, count, 1);
        backward(&m);
        for (int i = 0; i < m.size; i++) {
            store(node_values + i * job->rows + start, m.nodes[i].value, count);
            store(node_adjoints + i * job->rows + start, m.nodes[i].adjoint, count);
        }
    }
}

void variances(const Job *job, const double *factors, double *out_values, double *out_variances) {
    Machine m = carve(job);
    const uint32_t *tape = job->tape;
    int64_t width = job->width;
    EACH_ROW m.adjoints[0][row] = 1;
    for (int64_t p = 0; p < job->programs; p++) {
        tape = load(&m, tape, job->parameters + p * width);
        for (int64_t start = 0; start < job->rows; start += TILE) {
            int count = smaller(TILE, job->rows - start);
            forward(&m, job, start, count, 1);
            backward(&m);
            gather_jacobian(&m);
            squared_lengths(m.residual, m.jacobian, m.parameters, factors + p * width * width, width);
            store(out_values + p * job->rows + start, m.nodes[0].value, count);
            store(out_variances + p * job->rows + start, m.residual, count);
        }
    }
}

/* The caller zeroes `curvatures` and `gradients`. */
void normal_equations(const Job *job, const double *target, const double *weights, int degree,
                      const double *smoothing, double *losses, double *curvatures,
                      double *gradients) {
    Machine m = carve(job);
    const uint32_t *tape = job->tape;
    int64_t width = job->width;
    for (int64_t p = 0; p < job->programs; p++, curvatures += width * width, gradients += width) {
        tape = load(&m, tape, job->parameters + p * width);
        int side = whole_blocks(m.parameters + 1);
        losses[p] = accumulate(&m, job, target, weights, degree, smoothing[p], side);
        if (losses[p] == HUGE_VAL) continue;
        for (int i = 0; i < m.parameters; i++) {
            gradients[i] = add_up((double *)&m.sums[m.parameters * side + i], LANES);
            for (int j = 0; j <= i; j++)
                curvatures[i * width + j] = curvatures[j * width + i] =
                    add_up((double *)&m.sums[i * side + j], LANES);
        }
    }
}
