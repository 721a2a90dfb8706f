"""A stock JupyterLab on loopback, with none of the user's settings, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 180  # seconds
OPTIONS = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def serving(folder: Path) -> Iterator[Callable[[str], str]]:
    """Serve ``folder``, and yield a function from a notebook's file name to its address."""
    private = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    environment = os.environ | dict.fromkeys(private, str(folder / "jupyter"))
    environment.pop("COURSE_NN_STATIC", None)
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    log = folder / "jupyter.log"
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=file) as lab,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(folder.glob("jupyter/jpserver-*-open.html")):
                if lab.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start.\n{log.read_text()}")
                time.sleep(0.2)
            server = json.loads(next(folder.glob("jupyter/jpserver-*.json")).read_text())
            yield lambda name: f"{server['url']}lab/tree/{name}?token={server['token']}"
        finally:
            lab.terminate()
