"""Real QGIS and Chromium, headless. Where one is missing, the test that asks for it is skipped."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


def ask_qgis(project, questions, zone="UTC"):
    """Each question names a function of qgis/in_qgis.py, then its arguments. `zone` is the user's."""
    python = os.environ.get("BURSTMAP_QGIS_PYTHON")
    if not python:
        pytest.skip("QGIS is missing: set BURSTMAP_QGIS_PYTHON to a Python that can import qgis")
    with tempfile.TemporaryDirectory() as profile:
        settings = {
            "QT_QPA_PLATFORM": "offscreen",
            "QGIS_CUSTOM_CONFIG_PATH": profile,
            "TZ": zone,
            "PGTZ": zone,
        }
        done = subprocess.run(
            [python, Path(__file__).parent / "qgis/in_qgis.py", project],
            input=json.dumps(questions),
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is missing: no chromium or google-chrome is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


def settle(page):
    """Wait until the web map is drawn."""
    page.evaluate(
        "new Promise(done => { chart.map.once('rendercomplete', () => done()); chart.map.render() })"
    )
