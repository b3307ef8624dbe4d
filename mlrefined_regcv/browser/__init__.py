"""The package's side of the book's web pages. It runs in the reader's browser, on numpy alone."""
