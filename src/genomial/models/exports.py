"""A model's exports. Each keeps every digit, and agrees with `predict`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any

from genomial.core.arrays import Floats
from genomial.core.checks import check_choice, check_count
from genomial.inputs.tables import read_matching, read_vector
from genomial_codegen.export.formula import Formula
from genomial_codegen.notation.printer import write

if TYPE_CHECKING:
    import sympy

_DTYPES = ("double", "float")


class Exports(ABC):
    """Each exporter is imported on first use, to keep importing genomial quick."""

    @property
    @abstractmethod
    def _formula(self) -> Formula: ...

    @abstractmethod
    def _warn_of_miss(self) -> None:
        """If the formula is not within its tolerance."""

    def _for_use(self) -> Formula:
        self._warn_of_miss()
        return self._formula

    def to_c(
        self,
        name: str = "model",
        dtype: str = "double",
        *,
        self_test: bool = False,
        tolerance: float | None = None,
    ) -> str:
        """A C99 header that defines `dtype name(const dtype x[N])`, and needs only `math.h`.

        Args:
            name: The function's name.
            dtype: `"double"` or `"float"`.
            self_test: Whether to add `int name_self_test(void)`, which returns 0 on a pass.
            tolerance: How far `"float"` may be from `predict`, in the target's units.

        Raises:
            ValueError: If `"float"` would lose real accuracy over the model's ranges.
        """
        from genomial_codegen.export.c_header import c_header

        if tolerance is not None and not (isinstance(tolerance, Real) and tolerance > 0):
            raise ValueError(f"tolerance must be a number above 0 or None, not {tolerance!r}.")
        dtype = check_choice(dtype, "dtype", _DTYPES)
        return c_header(self._for_use(), name, dtype, self_test, tolerance)

    def run_c(self, X: Any, dtype: str = "double") -> Floats:
        """Compile the function of `to_c` on this machine, and return its result for each row."""
        from genomial_codegen.export.c_runner import run_c

        dtype = check_choice(dtype, "dtype", _DTYPES)
        return run_c(self._formula, read_matching(X, self._formula.names), dtype)

    def to_python(self, name: str = "model", *, numpy: bool = False) -> str:
        """A module that defines `name(row)` with only `math`, or else `name(rows)` with NumPy."""
        from genomial_codegen.export.python_module import python_module

        return python_module(self._for_use(), name, numpy)

    def to_matlab(self, name: str = "model") -> str:
        """The file `name.m` for MATLAB or Octave. Its function takes a matrix of rows."""
        from genomial_codegen.export.matlab_function import matlab_function

        return matlab_function(self._for_use(), name)

    def to_spreadsheet(
        self,
        cells: Sequence[str] | Mapping[str, str] | None = None,
        *,
        table: str | None = None,
        separator: str = ",",
        decimal: str | None = None,
        check_blanks: bool = True,
    ) -> str:
        """A formula for Excel or LibreOffice Calc, starting with `=`.

        Args:
            cells: Where each input is, in order or by name. The default is A2, B2, ...
            table: Instead of `cells`, the name of a table whose columns are named as the inputs.
            separator: Between a function's arguments: `","` or `";"`.
            decimal: The decimal mark. The default is `","` with `";"`, and else `"."`.
            check_blanks: Whether a blank input gives `#N/A`. If not, it reads as 0.
        """
        from genomial_codegen.export import cell_formula as sheet

        if table is None:
            references = sheet.cell_references(self._formula, cells)
        elif cells is None:
            references = sheet.table_references(self._formula, table, separator)
        else:
            raise ValueError("cells and table both say where the inputs are. Give one of them.")
        decimal = decimal or ("," if separator == ";" else ".")
        return sheet.cell_formula(self._for_use(), references, separator, decimal, check_blanks)

    def to_workbook(self, path: str | PathLike[str], X: Any, y: Any = None) -> None:
        """Write an xlsx file with the rows, and the live formula beside each.

        A NaN in `X` becomes a blank cell, and its prediction `#N/A`. It needs the `cli` extra.
        """
        from genomial.saving.documents import as_path, replacing
        from genomial_codegen.export.workbook import workbook

        if (place := as_path(path, "path")).suffix.lower() != ".xlsx":
            raise ValueError(f"path must end in .xlsx, not {str(path)!r}.")
        columns = read_matching(X, self._formula.names, allow_gaps=True)
        target = None if y is None else read_vector(y, "y", X, columns.shape[1], allow_gaps=True)
        with replacing(place) as file:
            file.write(workbook(self._for_use(), columns, target))

    def to_latex(self, digits: int | None = None) -> str:
        """The formula for LaTeX's maths mode, with constants cut to `digits` if that is given."""
        from genomial_codegen.notation.latex import LATEX, latex_names

        program, names = self._formula.program, self._formula.names
        if digits is not None:
            program = program.rounded(check_count(digits, "digits", 1, 17))
        return write(program, LATEX, latex_names(names))

    def to_dot(self) -> str:
        """The formula's tree, for Graphviz."""
        from genomial_codegen.export.graph import dot_graph

        return dot_graph(self._formula)

    def to_sexpr(self) -> str:
        """The formula as an s-expression, such as `(* 0.5 (+ a b))`."""
        from genomial_codegen.notation.lisp import LISP, lisp_name

        return write(self._formula.program, LISP, list(map(lisp_name, self._formula.names)))

    def to_sympy(self) -> sympy.Expr:
        """The formula over symbols named as the inputs are."""
        from genomial.models.symbolic import to_sympy

        return to_sympy(self._formula.program, self._formula.names)
