"""The example notebook, in a real kernel."""

import shutil

import pytest

from tests.support import ROOT, slow


@slow
def test_the_tour_fits_looks_continues_and_exports(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    shutil.copy(ROOT / "examples/nikuradse.csv", tmp_path)
    notebook = nbclient.execute(nbformat.read(ROOT / "examples/tour.ipynb", 4), cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.data for output in outputs if "data" in output]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]

    progress = [each for each in shown if " s  generation " in each["text/plain"]]
    assert len(progress) == 2  # one for each call, however often it was updated
    assert all("stopped" in each["text/plain"] and "<svg" in each["text/html"] for each in progress)
    assert sum("image/png" in each for each in shown) == 4
    assert "double friction(" in (tmp_path / "friction.h").read_text(encoding="utf-8")
    assert (tmp_path / "tour.html").stat().st_size
