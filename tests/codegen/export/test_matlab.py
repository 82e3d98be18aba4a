import pytest

from genomial import Model
from tests.codegen.export.cases import cases, check_all
from tests.support import run


def test_octave_agrees(tmp_path):
    lines = []
    for k, (model, rows) in enumerate(cases()):
        (tmp_path / f"m{k}.m").write_text(model.to_matlab(f"m{k}"), encoding="utf-8")
        matrix = "; ".join(", ".join(map(repr, row)) for row in rows.tolist())
        lines.append(f"y = m{k}([{matrix}]); assert(isreal(y)); printf('%.17g\\n', y);")
    (tmp_path / "script.m").write_text("\n".join(lines))
    check_all(run("octave-cli", "--norc", "--no-history", "script.m", folder=tmp_path).split())


@pytest.mark.parametrize("name", ["end", "sin", "size", "my model"])
def test_names_that_matlab_would_trip_on_are_refused(name):
    with pytest.raises(ValueError, match="MATLAB"):
        Model.parse("x0").to_matlab(name)
