// Importing this module gives `@` a quicker loop for float64, as the page's numpy has no BLAS.
//
// numpy's own loop finds one entry of the product at a time. This one finds a tile of 4 × 4, so
// that each number which is fetched is used four times, and it works on two numbers at once. Each
// entry's terms are added in the same order as in numpy's loop, so the results are the same.

#include <Python.h>
#include <numpy/ndarrayobject.h>
#include <numpy/ufuncobject.h>

#define TILE 4

typedef double Row __attribute__((vector_size(TILE * sizeof(double)), aligned(sizeof(double))));

// A matrix as numpy holds it. The steps are in bytes.
typedef struct {
    char *start;
    npy_intp rows, columns, row_step, column_step;
} Matrix;

static PyUFuncGenericFunction numpys_loop;

static double *entry(Matrix matrix, npy_intp row, npy_intp column) {
    return (double *)(matrix.start + row * matrix.row_step + column * matrix.column_step);
}

// Copy TILE columns, from `first` on, into `strip`. Past the matrix's edge, the last is repeated.
static void copy_strip(Matrix matrix, npy_intp first, Row *strip) {
    for (int j = 0; j < TILE; j++) {
        npy_intp column = Py_MIN(first + j, matrix.columns - 1);
        for (npy_intp k = 0; k < matrix.rows; k++) strip[k][j] = *entry(matrix, k, column);
    }
}

// Write leftᵀ right into `tile`. A browser optimizes a function between calls, so this is kept apart.
__attribute__((noinline)) static void multiply_strips(
    const Row *left, const Row *right, npy_intp length, Row *tile
) {
    Row sums[TILE] = {0};
    for (npy_intp k = 0; k < length; k++) {
        for (int i = 0; i < TILE; i++) sums[i] += ((const double *)&left[k])[i] * right[k];
    }
    for (int i = 0; i < TILE; i++) tile[i] = sums[i];
}

// Write leftᵀ right into `product`. `strips` has room for one strip of left, and all of right.
static void multiply(Matrix left, Matrix right, Matrix product, Row *strips) {
    npy_intp length = left.rows;
    Row *left_strip = strips;
    Row *right_strips = strips + length;
    for (npy_intp column = 0; column < product.columns; column += TILE) {
        copy_strip(right, column, right_strips + column / TILE * length);
    }
    for (npy_intp row = 0; row < product.rows; row += TILE) {
        copy_strip(left, row, left_strip);
        for (npy_intp column = 0; column < product.columns; column += TILE) {
            Row tile[TILE];
            multiply_strips(left_strip, right_strips + column / TILE * length, length, tile);
            for (int i = 0; i < TILE && row + i < product.rows; i++) {
                for (int j = 0; j < TILE && column + j < product.columns; j++) {
                    *entry(product, row + i, column + j) = tile[i][j];
                }
            }
        }
    }
}

// The arguments are those of any generalized ufunc's loop, for the signature (m,k),(k,n)->(m,n).
static void tiled_loop(char **arrays, const npy_intp *sizes, const npy_intp *steps, void *data) {
    npy_intp stacked = sizes[0];
    npy_intp m = sizes[1];
    npy_intp k = sizes[2];
    npy_intp n = sizes[3];
    Row *strips = m >= TILE && n >= TILE ? calloc(n / TILE + 2, k * sizeof(Row)) : NULL;
    if (strips == NULL) {  // it is too thin for a tile, or there is no memory to spare
        numpys_loop(arrays, sizes, steps, data);
        return;
    }
    for (npy_intp at = 0; at < stacked; at++) {
        Matrix left_transposed = {arrays[0] + at * steps[0], k, m, steps[4], steps[3]};
        Matrix right = {arrays[1] + at * steps[1], k, n, steps[5], steps[6]};
        Matrix product = {arrays[2] + at * steps[2], m, n, steps[7], steps[8]};
        multiply(left_transposed, right, product, strips);
    }
    free(strips);
}

PyMODINIT_FUNC PyInit_tiled_matmul(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "tiled_matmul", NULL, -1};
    static const int types[] = {NPY_DOUBLE, NPY_DOUBLE, NPY_DOUBLE};
    import_umath();
    PyUFuncObject *matmul = (PyUFuncObject *)PyImport_ImportModuleAttrString("numpy", "matmul");
    if (matmul == NULL) return NULL;
    int failed = PyUFunc_ReplaceLoopBySignature(matmul, tiled_loop, types, &numpys_loop);
    Py_DECREF(matmul);
    if (failed) return PyErr_Format(PyExc_ImportError, "numpy's matmul has no loop for float64");
    return PyModule_Create(&module);
}
