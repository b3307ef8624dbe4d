"""Working through a tall table a block of rows at a time.

A block and its temporaries fit in the processor's cache, and a whole table may not. Without
blocks, ten times the rows can take twenty times as long.
"""

NUMBERS = 260_000  # in a block
FEWEST_ROWS = 1024  # with fewer, matrix products lose more than the cache gains


def row_blocks(
    rows: int, width: int, *, numbers: int = NUMBERS, fewest_rows: int = FEWEST_ROWS
) -> list[slice]:
    """Slices that cover `rows` rows of `width` numbers each. A small table is one block."""
    size = max(fewest_rows, numbers // max(width, 1))
    return [slice(at, at + size) for at in range(0, rows, size)]
