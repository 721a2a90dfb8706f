import shutil
import time

import pytest
from playwright.sync_api import expect

from scripts import lab
from tests.browser.site import FIRST_CHAPTER, ROOT

PATIENCE = 1000 * lab.PATIENCE


@pytest.fixture
def notebook_url(tmp_path):
    shutil.copy(ROOT / "book" / f"{FIRST_CHAPTER}.ipynb", tmp_path)
    with lab.running(tmp_path) as server:
        yield server.address(f"{FIRST_CHAPTER}.ipynb")


def test_a_learner_runs_chapter_1_and_moves_a_widget(browser, notebook_url):
    # JupyterLab draws only the cells in view.
    page = browser.new_page(viewport={"width": 1200, "height": 14000})
    page.goto(notebook_url, timeout=PATIENCE)
    page.get_by_text("| Idle").wait_for(timeout=PATIENCE)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.get_by_text("Not attempted yet")).to_have_count(4, timeout=PATIENCE)

    picture = page.locator("img.widget-image")
    before = picture.screenshot()
    page.locator(".widget-slider", has_text="Layers").get_by_role("slider").press("ArrowRight")
    expect(page.locator(".widget-readout").first).to_have_text("4")
    deadline = time.monotonic() + PATIENCE / 1000
    while picture.screenshot() == before:
        assert time.monotonic() < deadline

    expect(page.get_by_text("return phi(x @ w + b)")).to_be_hidden()
    expect(page.locator("details p", has_text="Weights, then bias")).to_be_hidden()
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    page.close()
