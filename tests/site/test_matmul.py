"""The loop that the page puts in the place of numpy's, for `@`."""

from tests.browsing import press
from tests.site.cells import write

PRODUCTS = """
import itertools, sys
import numpy as np

def in_order(a, b):
    terms = (a[..., :, k, None] * b[..., None, k, :] for k in range(a.shape[-1]))
    return sum(terms, np.zeros(a.shape[:-1] + b.shape[-1:]))

rng = np.random.RandomState(0)
layouts = [np.array, np.asfortranarray, np.flip, lambda a: a.repeat(2, -1)[..., ::2]]
is_same = []
for m, k, n in itertools.product([0, 1, 3, 4, 5, 8, 19], repeat=3):
    for left, right in itertools.product(layouts, repeat=2):
        a, b = left(rng.randn(2, m, k)), right(rng.randn(k, n))
        is_same.append(np.array_equal(a @ b, in_order(a, b)))
a = rng.randn(5, 5)
a[4, 4] = np.nan
expected = in_order(a, a)
a @= a
print("tiled_matmul" in sys.modules, sum(is_same), np.array_equal(a, expected, equal_nan=True))
"""


def test_the_pages_matrix_products_are_exact_in_any_shape_and_layout(with_python):
    cell = with_python("book/practice/regularizers").locator("[data-cell]").first
    write(cell, PRODUCTS)
    press(cell, "Run")
    assert cell.locator(".lab-output").inner_text().split() == ["True", str(7**3 * 4**2), "True"]
