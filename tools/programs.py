"""Real QGIS and browsers, headless, for the tests, the pictures and the benchmarks."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import SkipTest

from playwright.sync_api import sync_playwright


class MissingProgramError(SkipTest):
    """A test that meets it is skipped."""


def ask_qgis(project, questions, zone="UTC"):
    """Each question names a function of in_qgis.py, then its arguments. `zone` is the user's."""
    python = os.environ.get("BURSTMAP_QGIS_PYTHON")
    if not python:
        raise MissingProgramError(
            "QGIS is missing: set BURSTMAP_QGIS_PYTHON to a Python that can import qgis"
        )
    with tempfile.TemporaryDirectory() as profile:
        settings = {
            "QT_QPA_PLATFORM": "offscreen",
            "QGIS_CUSTOM_CONFIG_PATH": profile,
            "TZ": zone,
            "PGTZ": zone,
        }
        done = subprocess.run(
            [python, Path(__file__).with_name("in_qgis.py"), project],
            input=json.dumps(questions),
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def installed(*names):
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    raise MissingProgramError(f"None of these is on the PATH: {', '.join(names)}")


@contextmanager
def chromium():
    program = installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


def settle(page):
    """Wait until the web map is at rest and drawn."""
    page.evaluate("""async () => {
        const { map } = chart;
        const drawn = () => new Promise(done => { map.once('rendercomplete', done); map.render() });
        do await drawn(); while (map.getView().getAnimating() || map.getView().getInteracting());
    }""")
