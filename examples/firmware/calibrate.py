"""Find the cheapest formula for a thermistor, and write C headers to the folder given."""

import sys
from pathlib import Path

import numpy as np

import genomial as gm

# A simulated 10 kΩ thermistor under a 10 kΩ resistor, read by a 12-bit ADC.
LOG_OHMS = "log(10000*adc/(4095 - adc))"
STEINHART = gm.Model.parse(
    f"1/(1.129148e-3 + 2.34125e-4*{LOG_OHMS} + 8.76741e-8*{LOG_OHMS}**3) - 273.15", ["adc"]
)

# Replace these two lines with your own readings.
adc = np.arange(260, 3701)
celsius = STEINHART.predict(adc)

search = gm.Regressor(
    operators=["sub", "div"],
    tolerance=0.1,
    costs="cortex-m4f",
    loss="max",
    monotonic={"adc": -1},
    random_state=0,
)
model = search.fit({"adc": adc}, celsius).model_
safe = model.clamped()  # a shorted or open sensor then reads as the end of the range
folder = Path(sys.argv[1])
(folder / "thermistor.h").write_text(safe.to_c("thermistor", "float", self_test=True), "utf-8")
textbook = STEINHART.with_ranges(model.ranges).clamped()
(folder / "steinhart.h").write_text(textbook.to_c("steinhart", "float"), "utf-8")

worst = abs(safe.run_c(adc, dtype="float") - celsius).max()
print(f"celsius = {model}")
print(f"from {celsius.min():.0f} to {celsius.max():.0f} °C the C is off by at most {worst:.3f}")
