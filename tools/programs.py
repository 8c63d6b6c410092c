"""Real QGIS and browsers, headless, for the tests, the pictures and the benchmarks."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import SkipTest

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect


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


@contextmanager
def firefox():
    """Gives a function that sends a WebDriver BiDi command. Playwright cannot drive Firefox ESR."""
    program = installed("firefox-esr", "firefox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
                with connect(f"{address}/session", proxy=None, max_size=None) as socket:

                    def send(method, **params):
                        socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                        answer = json.loads(socket.recv(timeout=60))
                        assert answer["type"] == "success", answer
                        return answer["result"]

                    send("session.new", capabilities={})
                    yield send
            finally:
                process.kill()


def settle(page):
    """Wait until the web map is at rest and drawn."""
    page.evaluate("""async () => {
        const { map } = chart;
        const drawn = () => new Promise(done => { map.once('rendercomplete', done); map.render() });
        do await drawn(); while (map.getView().getAnimating() || map.getView().getInteracting());
    }""")
