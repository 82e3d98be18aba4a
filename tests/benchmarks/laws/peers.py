"""Operon and gplearn on the laws.

Each yields, as time passes, its formulas that come close to the noise-free values. So a peer is
credited with a law that it held at any check, whether or not it would have chosen it in the end.
"""

import numpy as np
import sympy

from ..gplearn_peer import generations, to_sympy
from .problems import inputs

_CLOSE = 0.999  # the correlation with the law below which a formula cannot be it


def operon(case, seconds):
    """Its whole front, after a second and then after a fresh run of the whole time."""
    from pyoperon import InfixFormatter

    from ..operon import SETTINGS, fitted

    names = {f"X{index + 1}": symbol for index, symbol in enumerate(inputs(case.X.shape[1]))}
    for limit in sorted({1, int(seconds)}):
        search, trees = fitted(case.X, case.y, limit, case.seed, SETTINGS[1])
        for tree in trees:
            if _is_close(search.evaluate_model(tree, case.X), case):
                yield sympy.sympify(InfixFormatter.Format(tree, search.variables_, 45), names)


def gplearn(case, seconds):
    """Its best formula after each generation."""
    for search, elapsed in generations(case.X, case.y, case.seed):
        if _is_close(search.predict(case.X), case, 1 - 1e-7):  # it does not fit constants
            yield to_sympy(search, inputs(case.X.shape[1]))
        if elapsed >= seconds:
            return


def _is_close(values, case, least=_CLOSE):
    with np.errstate(all="ignore"):
        return abs(np.corrcoef(values, case.clean)[0, 1]) > least
