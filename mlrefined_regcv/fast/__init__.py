"""Hand-derived shortcuts for the built-in models and losses.

Nothing here is needed to understand the methods, and the tests hold all of it to plain autograd.
Arrays may have a leading axis with one entry per model, so that many are computed at once.
"""
