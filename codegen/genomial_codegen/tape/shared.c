/* ---- Scoring a whole population: each distinct subtree is computed once ----
 *
 * Children are made of their parents' parts, so most of a population's nodes are repeats.
 */

#define CHARGE UINT32_MAX /* the code of a step that adds its argument's loss to a program's */

typedef struct {
    double constant;
    uint32_t code;
    int32_t arguments[MOST_ARITY]; /* earlier steps, and once tiles are assigned their tiles */
    int32_t uses, tile;
} Step;

static int arity_of(uint32_t code) { return is_operator(code) ? ARITY[code] : code == CHARGE; }

/* The step that equals steps[*count], which is kept if it is new. `table` holds places + 1. */
static int32_t intern(Step *steps, int32_t *count, int32_t *table, uint64_t mask) {
    const Step *step = &steps[*count];
    uint64_t hash;
    memcpy(&hash, &step->constant, sizeof hash);
    hash += step->code;
    for (int k = 0; k < MOST_ARITY; k++) hash = (hash + step->arguments[k]) * 0x9E3779B97F4A7C15u;
    for (uint64_t place = hash >> 32;; place++) {
        int32_t *entry = &table[place & mask];
        if (!*entry) {
            for (int k = 0; k < arity_of(step->code); k++) steps[step->arguments[k]].uses++;
            *entry = ++*count;
        }
        if (!memcmp(&steps[*entry - 1], step, offsetof(Step, uses))) return *entry - 1;
    }
}

/* The distinct subtrees, each after its arguments, and a CHARGE after each program. */
static int32_t gather_steps(const Job *job, Step *steps, int32_t *table, uint64_t mask) {
    int32_t count = 0, *stack = carve(job).stack;
    const uint32_t *tape = job->tape;
    for (int64_t p = 0; p < job->programs; p++) {
        int parameters, size = measure(tape, &parameters), depth = 0;
        for (int i = size - 1; i >= 0; i--) {
            Step *step = &steps[count];
            *step = (Step){.code = tape[i]};
            for (int k = 0; k < arity_of(tape[i]); k++) step->arguments[k] = stack[--depth];
            if (tape[i] == PARAMETER) step->constant = job->parameters[p * job->width + --parameters];
            stack[depth++] = intern(steps, &count, table, mask);
        }
        steps[stack[0]].uses++;
        steps[count++] = (Step){.code = CHARGE, .arguments = {stack[0]}};
        tape += size;
    }
    return count;
}

/* A tile is reused after its last use, while it is still in the cache. Leaves keep their own. */
static void assign_tiles(Step *steps, int32_t count, Tile *tiles, int32_t *spare) {
    int32_t taken = 0, spares = 0;
    for (Step *step = steps; step < steps + count; step++) {
        uint32_t code = step->code;
        if (code != CHARGE) step->tile = spares && is_operator(code) ? spare[--spares] : taken++;
        if (!arity_of(code) && !is_input(code))
            EACH_ROW tiles[step->tile][row] = code == PARAMETER ? step->constant : literal(code);
        for (int k = 0; k < arity_of(code); k++) {
            Step *argument = &steps[step->arguments[k]];
            step->arguments[k] = argument->tile;
            if (!--argument->uses && is_operator(argument->code)) spare[spares++] = argument->tile;
        }
    }
}

static double penalty(int degree, const double *restrict y, const double *restrict v,
                      const double *restrict w) {
    double total = 0;
    switch (degree) {
$penalties
    }
    return total;
}

static uint64_t table_size(int64_t most_steps) {
    uint64_t size = 16;
    while (size < 2 * (uint64_t)most_steps) size *= 2;
    return size;
}

/* Few of the tiles are ever touched. `most_steps` counts the nodes and the programs. */
int64_t losses_bytes(int64_t most_steps) {
    return 64 + most_steps * (sizeof(Tile) + sizeof(Step)) + table_size(most_steps) * sizeof(int32_t);
}

/* The caller zeroes `out`. */
void losses(const Job *job, int64_t most_steps, void *memory, const double *target,
            const double *weights, int degree, double *out) {
    Tile y, w, *tiles = (Tile *)(((uintptr_t)memory + 63) & ~(uintptr_t)63);
    Step *steps = (Step *)(tiles + most_steps);
    int32_t *table = memset(steps + most_steps, 0, table_size(most_steps) * sizeof(int32_t));
    int32_t count = gather_steps(job, steps, table, table_size(most_steps) - 1);
    assign_tiles(steps, count, tiles, table);
    for (int64_t start = 0; start < job->rows; start += TILE) {
        int rows = smaller(TILE, job->rows - start);
        pad(y, target + start, rows);
        EACH_ROW w[row] = row < rows ? weights[start + row] : 0;
        double *total = out;
        for (const Step *step = steps; step < steps + count; step++) {
            const int32_t *k = step->arguments;
            if (is_operator(step->code) && is_own(step->code)) {
                const double *arguments[] = {tiles[k[0]], tiles[k[1]], tiles[k[2]], tiles[k[3]]};
                job->own[step->code - FIRST_OWN](tiles[step->tile], arguments, NULL);
            } else if (is_operator(step->code)) {
                compute(step->code, tiles[step->tile], tiles[k[0]], tiles[k[1]], tiles[k[2]], tiles[k[3]]);
            } else if (step->code == CHARGE) {
                *total++ += penalty(degree, y, tiles[k[0]], w);
            } else if (is_input(step->code)) {
                memmove(tiles[step->tile], fetch(tiles[step->tile], job, step->code, start, rows), sizeof(Tile));
            }
        }
    }
}
