"""Time the explorers in JupyterLab, from key to picture: ``python -m benchmarks.widgets``."""

import argparse
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.report import table
from scripts import chromium, lab

BOOK = Path(__file__).parents[1] / "book"
MOVES = 40
NOTEBOOK = "jupyterapp.shell.currentWidget.content"

# From the next such event to the loaded picture; null if the move leaves the picture as it is.
AWAIT_PICTURE = """(picture, event) => {
  window.answer = new Promise(done => addEventListener(event, () => {
    const start = performance.now();
    picture.onload = () => done(performance.now() - start);
    setTimeout(() => done(null), 1000);
  }, { capture: true, once: true }));
}"""


def explorers(page: Page) -> Iterator[Locator]:
    """Run the notebook, and bring each explorer into view."""
    page.get_by_text("| Idle").wait_for()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    cells = page.evaluate(f"{NOTEBOOK}.widgets.map(cell => JSON.stringify(cell.model.toJSON()))")
    for index in (index for index, cell in enumerate(cells) if "jupyter.widget-view" in cell):
        page.evaluate(f"{NOTEBOOK}.scrollToItem({index})")
        page.wait_for_timeout(1500)
        boxes = page.locator(f'[data-windowed-list-index="{index}"] .widget-vbox')
        yield from boxes.all()


def answers(box: Locator) -> Iterator[float | None]:
    """Milliseconds for each move of a random walk over the controls."""
    rng, picture = random.Random(0), box.locator("img")
    for control in rng.choices(box.locator("[role=slider], select").all(), k=MOVES):
        control.focus()
        picture.scroll_into_view_if_needed()
        box.page.wait_for_timeout(150)
        if options := control.locator("option").count():
            picture.evaluate(AWAIT_PICTURE, "input")
            now = control.evaluate("menu => menu.selectedIndex")
            control.select_option(index=(now + rng.randrange(1, options)) % options)
        else:
            picture.evaluate(AWAIT_PICTURE, "keydown")
            now, last = control.evaluate("slider => [+slider.ariaValueNow, +slider.ariaValueMax]")
            onward = now == 0 or (now < last and rng.random() < 0.5)
            control.press("ArrowRight" if onward else "ArrowLeft")
        yield box.page.evaluate("answer")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.widgets", description=__doc__)
    parser.add_argument("pages", nargs="*", default=["welcome", "[0-9]", "atlas"], help="as 09")
    notebooks = [
        p for name in parser.parse_args().pages for p in sorted(BOOK.glob(f"{name}*.ipynb"))
    ]
    row = table("Page", "Explorer", "Median, ms", "Worst, ms", "Moves that changed no picture")
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for notebook in notebooks:
            with TemporaryDirectory() as folder, lab.running(Path(folder)) as server:
                shutil.copy(notebook, folder)
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                page.goto(server.address(notebook.name))
                for number, box in enumerate(explorers(page), start=1):
                    times = [round(time) for time in answers(box) if time is not None]
                    row(notebook.stem, number, round(median(times)), max(times), MOVES - len(times))
                page.close()


if __name__ == "__main__":
    main()
