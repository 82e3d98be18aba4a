/* Fused formulas: each is one vector loop, with its constants passed as data.
 *
 * This is a template. evaluator.py fills it with a copy of formula.c for each shape.
 */
#include <stdint.h>
#include <string.h>

$vector_math

#define TILE 128

typedef void Formula(const double (*restrict x)[TILE], const double *restrict p, double *restrict v);

$formulas

static Formula *const FORMULAS[] = {$names};

/* Run one formula on every row. Input k is at `columns[k]`, with `stride` doubles between rows.
 * The caller provides `x`, with a tile for each input. A short tile repeats its last row, so that
 * a row's value never depends on where it stands. */
void run(int formula, const double *const *columns, int inputs, int64_t stride, int64_t rows,
         const double *p, double *x, double *out) {
    double v[TILE];
    for (int64_t start = 0; start < rows; start += TILE) {
        int count = rows - start < TILE ? rows - start : TILE;
        for (int k = 0; k < inputs; k++) {
            const double *restrict column = columns[k] + start * stride;
            double *restrict tile = x + k * TILE;
            for (int row = 0; row < count; row++) tile[row] = column[row * stride];
            for (int row = count; row < TILE; row++) tile[row] = tile[count - 1];
        }
        FORMULAS[formula]((const double (*)[TILE])x, p, count == TILE ? out + start : v);
        if (count < TILE) memcpy(out + start, v, count * sizeof(double));
    }
}
