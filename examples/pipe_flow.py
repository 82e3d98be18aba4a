"""Find formulas for the friction in rough pipes, from Nikuradse's measurements of 1933."""

from pathlib import Path

import numpy as np

import genomial as gm

table = np.genfromtxt(Path(__file__).with_name("nikuradse.csv"), delimiter=",", names=True)
test, train = np.split(np.random.default_rng(0).permutation(table), [len(table) // 4])
inputs = ["r_k", "log_Re"]

search = gm.Regressor(max_size=24, random_state=0).fit(train[inputs], train["target"])

print(search.front_)
print(f"\nchosen: {search.model_}")
print(f"R2 on {len(test)} unseen rows: {search.score(test, test['target']):.4f}")
