import os
import re
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from ocgp import OneClassGP
from tests.workflow import running
from tests.workflow.preloaded import preloaded

ROOT = Path(__file__).parents[1]
# A process that was started in the background ignores it.
CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

small_gp = partial(OneClassGP, n_blocks=30, n_outliers=1000, random_state=0)


def pytest_collection_modifyitems(items):
    """Slow files come first, so that both processes end together. The next two need no engine."""
    slowest = "test_workflow", "test_start", "test_article", "test_wheel", "test_processes"
    items.sort(key=lambda item: (*slowest, item.path.stem).index(item.path.stem))


def python(code, *args, cwd=ROOT, **env):
    """Run code in a fresh process, and return what it prints."""
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.check_output(command, cwd=cwd, env=os.environ | env, text=True)


def interrupted(code):
    """Run code in a fresh process, and press Ctrl-C after its first line. Return its stderr."""
    command = [sys.executable, "-c", CTRL_C + code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        try:
            return child.communicate(timeout=30)[1]
        finally:
            child.kill()


def examples(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def exported(model):
    namespace = {}
    exec(model.to_python(), namespace)
    return namespace


@pytest.fixture
def X():
    """Three free columns, and one that is the sum of two of them."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.uniform(1, 3, (120, 3)), columns=["a", "b", "c"])
    return rows.assign(total=rows["a"] + rows["b"] + rng.normal(0, 0.02, 120))


@pytest.fixture(scope="session")
def quick_python(tmp_path_factory):
    """Its path has a space, as a user's may."""
    with preloaded(sys.executable, tmp_path_factory.mktemp("python") / "my env") as command:
        yield command


@pytest.fixture(scope="session")
def snakemake(quick_python):
    return partial(running.snakemake, python=quick_python)


@pytest.fixture
def server():
    """A loopback server. Set `server.reply` to a status, a body and the length to announce.

    Replies in `server.first` are sent before it, once each. `server.asked` lists the paths.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            status, body, length = (self.server.first or [self.server.reply]).pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.first, running.asked = [], []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
