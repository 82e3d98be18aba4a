static void $name(const double (*restrict x)[TILE], const double *restrict p, double *restrict v) {
    for (int row = 0; row < TILE; row++) {
$steps        v[row] = $result;
    }
}
