import os
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import ROOT

os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_VERSION_CHECK="false",
)
# browser-use's own time-outs are short for a loaded machine.
for event in ("Launch", "Start", "StateRequest"):
    os.environ[f"TIMEOUT_Browser{event}Event"] = "180"
for event in ("ClickElement", "NavigateToUrl", "Screenshot", "SelectDropdownOption", "SwitchTab"):
    os.environ[f"TIMEOUT_{event}Event"] = "180"


class QuietHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith("?slow"):
            time.sleep(1.2)
        super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    """The repository, served on the loopback interface."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=ROOT)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
