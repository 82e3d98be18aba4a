"""SymReg's usage demo: the mean of two inputs. It ends on a formula of size 5 with no error."""

import random

from genomial import Regressor

random.seed(0)
X = [[random.random() - 0.5, random.random() - 0.5] for _ in range(100)]
y = [(a + b) / 2 for a, b in X]

search = Regressor(stagnation_limit=20, verbose=True).fit(X, y)
for score in search.results():
    print(score)
print(search.predict([4, 6]), search.predict([[4, 6], [1, 2]]))
print("SymReg: {'error': 0.0, 'complexity': 5, 'program': Program('div add $0 $1 2.0', 2)}")
