"""The plumbing behind the two methods. Nothing here is needed to understand them."""
