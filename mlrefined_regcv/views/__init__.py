"""A `Sweep` as plain numbers to draw. Nothing here fits a model or needs a drawing library."""
