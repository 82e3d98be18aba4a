"""Explain one prediction twice: exactly, by its formula, and by SHAP. Needs `pip install shap`."""

from pathlib import Path

import numpy as np
import pandas as pd
import shap

import genomial as gm

X = pd.read_csv(Path(__file__).with_name("nikuradse.csv"))
y = X.pop("target")
model = gm.Regressor(max_size=16, generations=10, random_state=0).fit(X, y).model_
row = X.iloc[[0]]

print(f"{model}\n\n{model.explain(row)}\n\n{gm.analysis.sensitivities(model, X)}\n")

# SHAP needs only `predict`. It shares out the gap between this prediction and the usual one.
explanation = shap.explainers.Exact(model.predict, X.sample(100, random_state=0))(row)[0]
for name, share in zip(X.columns, explanation.values):
    print(f"SHAP value of {name}: {share:+.4f}")
total = explanation.base_values + explanation.values.sum()
print(f"They add up to the prediction: {np.isclose(total, model.predict(row)[0])}")
