"""The sliders, on the static site and in a live JupyterLab."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from built import CHAPTERS, PAGES, ROOT, SITE
from playwright.sync_api import expect

RAW_DIRECTIVE = re.compile(r"\{(prf:\w+|exercise|solution)\}")


def pictures(widget):
    return widget.locator("img").evaluate_all("images => images.map(i => i.src)")


@pytest.mark.parametrize("name", [PAGES[0], *CHAPTERS])
def test_every_slider_answers_keyboard_mouse_and_touch_with_no_kernel(visit, name):
    page = visit(name, width=375, base=f"{SITE.as_uri()}/")
    widgets = page.locator(".mb-explorer").all()
    assert widgets
    for widget in widgets:
        for control in widget.locator(".mb-control").all():
            slider, value = control.get_by_role("slider"), control.locator("output")
            assert control.locator("label").inner_text().strip()
            opening, box = slider.input_value(), slider.bounding_box()
            slider.press("Home")
            first = pictures(widget), value.inner_text()
            slider.press("End")
            last = pictures(widget), value.inner_text()
            assert first[0] != last[0] and first[1] != last[1]
            slider.click(position={"x": 2, "y": box["height"] / 2})
            assert (pictures(widget), value.inner_text()) == first
            slider.tap(position={"x": box["width"] - 2, "y": box["height"] / 2})
            assert (pictures(widget), value.inner_text()) == last
            slider.fill(opening)


@pytest.mark.parametrize("name", [PAGES[0], CHAPTERS[3]])
def test_a_run_can_be_played_to_its_last_round(visit, name):
    control = visit(name).locator(".mb-control:has(button)")
    control.get_by_role("button", name="Play").click()
    slider = control.get_by_role("slider")
    expect(slider).to_have_value(slider.get_attribute("max"), timeout=20_000)
    expect(control.get_by_role("button")).to_have_text("Play")


@pytest.fixture
def lab(tmp_path):
    """A JupyterLab on loopback that holds a copy of chapter 5, and the address that opens it."""
    shutil.copy(ROOT / "book/chapters/05-free-exploration.ipynb", tmp_path / "chapter.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [
        *(
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--expose-app-in-browser",
        ),
        *(
            f"--IdentityProvider.token={token}",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
        ),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    private = {f"JUPYTER{kind}_DIR": str(tmp_path / kind) for kind in ("_CONFIG", "_RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | private) as server:
        try:
            for _ in range(120):
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/api").close()
                    break
                except OSError:
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/lab/tree/chapter.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_chapter_runs_in_jupyterlab_and_its_slider_redraws(browser, lab):
    page = browser.new_page(viewport={"width": 1440, "height": 24_000})  # Lab draws what is in view
    page.set_default_timeout(180_000)
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => true)")
    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(".widget-slider .noUi-handle").press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before, timeout=60_000)
    expect(page.locator(".widget-readout")).to_have_text("75")

    notebook = page.locator(".jp-Notebook")
    expect(notebook).not_to_contain_text(RAW_DIRECTIVE, use_inner_text=True, timeout=60_000)
    text = notebook.inner_text()
    assert "Traceback" not in text
    assert "Objective diversity" in text and "Diversity by hand" in text
    assert "The diagonals are" not in text, "a solution is showing"
    page.close()
