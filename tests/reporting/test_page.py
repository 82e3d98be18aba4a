"""The report in a real browser."""

import shutil

import numpy as np
import pytest

import genomial as gm
from tests.support import MARKUP_NAMES, awkward_table, quick, slow, table

pytestmark = slow
X, Y = awkward_table()
QUIET = [
    f"--disable-{each}"
    for each in ("gpu", "quic", "background-networking", "component-update", "sync")
]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Writes a report and opens it. Any message or further request fails the test."""
    path, faults = tmp_path / "report.html", []
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def write_and_open(subject, *arguments, **keywords):
        subject.report(path, *arguments, **keywords)
        page.goto(path.as_uri())
        return page

    yield write_and_open
    page.close()
    assert not faults


def test_the_table_sorts_both_ways(visit, studied):
    page, sizes = visit(studied), [str(model.size) for model in studied.front_]
    for expected in (sizes[::-1], sizes):
        page.get_by_role("button", name="RMSE").click()
        assert page.locator("#models td:nth-child(2)").all_text_contents() == expected


def test_a_dot_a_row_or_an_arrow_selects_the_model_to_copy(visit, studied):
    page = visit(studied, test=(X, Y))
    page.get_by_role("button", name="C", exact=True).click()
    for control, place in (("#front [data-id='0']", 0), ("tr[data-id='3']", 3), ("#next", 4)):
        page.click(control)
        page.click("#copy")
        page.get_by_text("Copied").wait_for()
        assert page.evaluate("navigator.clipboard.readText()") == studied.front_[place].to_c()
        assert page.locator("#tree g").count() == studied.front_[place].size


def test_playback_runs_through_the_generations_and_ends_on_the_front(visit, studied):
    page = visit(studied)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.click("#play")
    for generation in (1, 2, 3):
        assert page.text_content("#generation") == f"generation {generation}"
        assert page.locator("#front .past").count() == 1
        page.clock.run_for(400)
    assert (page.text_content("#generation"), page.text_content("#play")) == ("finished", "Play")
    page.locator("#moment").fill("1")
    assert page.text_content("#generation") == "generation 2"


def test_names_stay_text(visit):
    model = gm.Model(gm.Program("add mul $0 $1 $2", 3), MARKUP_NAMES)
    page = visit(model, X, Y, title=MARKUP_NAMES[2])
    assert page.title() == page.text_content("h1") == MARKUP_NAMES[2]
    for place in ("#formula mtext", "#terms mtext", "#tree .input", "#responses span:first-child"):
        assert set(page.locator(place).all_text_contents()) == set(MARKUP_NAMES)
    assert page.locator("b").count() == 0


def test_it_fits_a_phone(visit, studied):
    page = visit(studied.library_, X, Y)
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    long = gm.Model.parse(f"exp({' + '.join(['sin(x0)'] * 12)})")
    assert visit(long).text_content("#formula") == str(long)


def test_odd_subjects_draw_without_a_fault(visit):
    rows, exact = table()
    for subject, arguments in [
        (quick().fit(rows, exact), ()),
        (quick().fit(rows * 0 + 1e9, np.ones(len(rows))), ()),
        (quick().fit(rows * 1e-15, exact * 1e23), ()),
        (gm.Model.parse("x0"), ()),
        (gm.Model.parse("log(x0 - 2) + exp(200*x1)"), (rows, exact)),
        (gm.Model.parse("log(-x0*x1)"), (rows, exact)),
    ]:
        assert visit(subject, *arguments).text_content("#code").startswith("# Generated")


def test_a_missed_tolerance_is_on_top(visit, studied):
    with pytest.warns(RuntimeWarning, match="misses tolerance"):
        model = quick(generations=1, max_size=7, tolerance=1e-6).fit(X, Y).model_
    assert visit(model).inner_text(".missed").startswith("NOT WITHIN the tolerance of 1e-06")
    assert visit(studied).locator("#verdict").is_hidden()
