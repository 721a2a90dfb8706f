"""A stock JupyterLab on loopback, with none of the user's settings, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

PATIENCE = 180  # seconds
STOCK = ["jupyterlab", "--ip=127.0.0.1", "--port=0"]
OPTIONS = [
    *("--no-browser", "--allow-root", "--expose-app-in-browser"),
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


class Server(NamedTuple):
    url: str
    token: str
    root: str
    opener: Path  # the page to which it would send the browser

    def address(self, notebook: str) -> str:
        return f"{self.url}lab/tree/{notebook}?token={self.token}"


@contextmanager
def running(folder: Path, *module: str) -> Iterator[Server]:
    """Start JupyterLab in ``folder``, by ``python -m`` and ``module`` with its arguments."""
    private = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    environment = os.environ | dict.fromkeys(private, str(folder / "jupyter"))
    environment.pop("COURSE_NN_STATIC", None)
    command = [sys.executable, "-m", *(module or STOCK), *OPTIONS]
    log = folder / "jupyter.log"
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=file) as lab,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not (openers := list(folder.glob("jupyter/jpserver-*-open.html"))):
                if lab.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start.\n{log.read_text()}")
                time.sleep(0.2)
            server = json.loads(next(folder.glob("jupyter/jpserver-*.json")).read_bytes())
            yield Server(server["url"], server["token"], server["root_dir"], openers[0])
        finally:
            lab.terminate()
