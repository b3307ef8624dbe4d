"""Draw the README's picture."""

import sys

import mlrefined_regcv as rc

data = rc.split(*rc.noisy_sinusoid(seed=11450))
run = rc.early_stopping(
    rc.Network((30,)), data, optimizer=rc.Adam(0.003), steps=5000
)
figure, (fit, errors) = rc.plots.panels(2)
rc.plots.fit(fit, run)
rc.plots.errors(errors, run)
figure.savefig(sys.argv[1], dpi=150)
