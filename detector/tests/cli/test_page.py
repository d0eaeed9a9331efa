"""The page of findings, in a browser."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from detector.tests.cli.conftest import european

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="It needs chromium.")


@pytest.fixture
def page(ocgp, model, today):
    """On a phone. Rows 8 and 100 break a product, and row 241 repeats row 2 of a wide table."""
    today.loc[99, "watts"] = round(today["watts"][99] * 10, 2)
    today.loc[240], today.loc[30, "region"] = today.loc[1], "Oceania"
    for k in range(15):
        today.insert(1, f"remark {k}", "nothing to say")
    european(today, "today.csv")
    ocgp("score", model, "today.csv", "-o", "out.html", "--rate", "10%")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
        page.set_default_timeout(5000)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url := Path("out.html").resolve().as_uri())
        yield page
        assert requests == [url] and not errors


def rows(page, part):
    return list(map(int, page.locator(f"{part} tbody:visible th").all_inner_texts()))


def test_the_accused_cell_is_on_the_screen_and_a_repeat_shows_its_twin(page):
    marks = [page.locator(name).first for name in ("#wrong .suspect", "#unusual mark")]
    for box in (mark.bounding_box() for mark in marks):
        assert box["x"] + box["width"] <= 390
    assert len({mark.evaluate("e => getComputedStyle(e).backgroundColor") for mark in marks}) == 2
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert rows(page, "details:first-of-type") == [8, 100]
    assert rows(page, "details:last-of-type") == [241, 2]
    assert not page.locator("details:last-of-type .suspect").count()


def test_rows_can_be_found_and_sorted(page, today):
    unusual = rows(page, "#unusual")
    page.fill("#search", "FACTOR of 10")
    assert rows(page, "body") == [100] and page.inner_text("#shown").startswith("1 of ")
    page.fill("#search", "")
    page.select_option("#column", "watts")
    assert rows(page, "#wrong") == [8, 100] and page.locator("details:visible").count() == 1
    page.select_option("#column", "")

    page.click("#unusual button:text-is('Row')")
    assert rows(page, "#unusual") == sorted(unusual) != unusual
    for _ in range(2):
        page.locator("#unusual button:text-is('amps')").dispatch_event("click")
    amps = today["amps"].to_numpy()[np.array(rows(page, "#unusual")) - 1]
    assert amps.tolist() == sorted(amps, reverse=True)
