"""Fit a thermistor's calibration curve, and write it as a C header to the path given."""

import sys
from pathlib import Path

import numpy as np

import genomial as gm


def celsius(adc):
    """A simulated 10 kΩ thermistor under a 10 kΩ resistor, read by a 12-bit ADC."""
    log_ohms = np.log(10_000 * adc / (4095 - adc))
    return 1 / (1.129148e-3 + 2.34125e-4 * log_ohms + 8.76741e-8 * log_ohms**3) - 273.15


# Replace these two lines with your own readings.
adc = np.linspace(260, 3700, 120).round()
reference = celsius(adc) + np.random.default_rng(0).normal(0, 0.02, len(adc))

search = gm.Regressor(operators=["sub", "div", "log"], max_size=21, random_state=0)
model = search.fit({"adc": adc}, reference).model_
safe = model.clamped()  # a shorted or open sensor then reads as the end of the range
Path(sys.argv[1]).write_text(safe.to_c("thermistor", "float", self_test=True), encoding="utf-8")

codes = np.arange(4096)
in_c = safe.run_c(codes, dtype="float")
print(f"celsius = {model}")
print(
    f"from {reference.min():.0f} to {reference.max():.0f} C, off by at most {model.max_error:.3f}"
)
print(f"on all 4096 codes the C is within {abs(in_c - safe.predict(codes)).max():.1e} of predict")
