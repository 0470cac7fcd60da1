"""A real Dask scheduler and its worker processes, which listen only on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

# Even with no dashboard Dask serves a few routes over HTTP, by default on every interface.
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class LoopbackCluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, file = folder, folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, env=None):
        options = "--nthreads", 1, "--no-nanny", "--local-directory", self.folder
        return self._start("worker", self.address, *options, env=env)

    def _start(self, *words, env=None):
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process
