"""Gitea, with one seeded repository, and its API."""

from base64 import b64decode, b64encode
from typing import Any

from .kit import Stage

OWNER = "robin"
REPOSITORY = f"/repos/{OWNER}/storefront"
COLLEAGUES = ["amara", "jonas", "mei"]
LABELS = ["backend", "bug", "docs", "frontend", "performance", "security"]
MILESTONES = ["Spring release", "Summer release", "Autumn release"]
PARTS = ["basket", "checkout", "search", "invoice", "wishlist", "login"]
FAULTS = ["is slow", "times out", "shows a blank page", "loses its state"]

# Gitea refuses to run as root, as in a container, unless it is told that this is meant.
SETTINGS = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {state}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[service]
DISABLE_REGISTRATION = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[log]
LEVEL = Warn
"""


class Forge:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        self.password = stage.code("pw")
        settings = stage.state / "app.ini"
        settings.write_text(SETTINGS.format(state=stage.state, port=stage.port, url=stage.url))
        stage.serve("web", f"--config={settings}", ready="/api/healthz")
        login = [f"--username={OWNER}", f"--password={self.password}", "--email=robin@example.com"]
        stage.run("admin", "user", "create", f"--config={settings}", "--admin", *login)
        basic = b64encode(f"{OWNER}:{self.password}".encode()).decode()
        stage.headers["Authorization"] = f"Basic {basic}"
        self.stock()
        self.entrance = (
            f"Sign in to Gitea at {stage.url}/user/login as {OWNER}, with the password "
            f"{self.password}\nThe team's repository is {OWNER}/storefront."
        )

    def stock(self) -> None:
        self.call("POST", "/user/repos", name="storefront", auto_init=True, readme="Default")
        for name in COLLEAGUES:
            account = {"email": f"{name}@example.com", "password": self.stage.code("pw")}
            self.call("POST", "/admin/users", username=name, **account)
            self.call("PUT", f"{REPOSITORY}/collaborators/{name}", permission="write")
        self.labels = {
            name: self.add("labels", name=name, color="#3366aa")["id"] for name in LABELS
        }
        self.milestones = {name: self.add("milestones", title=name)["id"] for name in MILESTONES}
        titles = [f"The {part} {fault}" for part in PARTS for fault in FAULTS]
        self.random.shuffle(titles)
        # The number of the issue that mentions each error.
        self.errors: dict[str, int] = {}
        for title in titles:
            error, label = self.stage.code("ERR"), self.labels[self.random.choice(LABELS)]
            body = f"Seen on staging since Monday. The log says `{error}`."
            issue = self.add("issues", title=title, body=body, labels=[label])
            self.errors[error] = issue["number"]

    def call(self, method: str, path: str, /, **fields: object) -> Any:
        return self.stage.call(method, f"/api/v1{path}", fields or None)

    def get(self, path: str) -> Any:
        return self.call("GET", f"{REPOSITORY}/{path}")

    def add(self, path: str, /, **fields: object) -> Any:
        return self.call("POST", f"{REPOSITORY}/{path}", **fields)

    def read(self, path: str, branch: str) -> str:
        return b64decode(self.get(f"contents/{path}?ref={branch}")["content"]).decode()

    def create(self, path: str, text: str, **options: str) -> None:
        self.add(f"contents/{path}", content=b64encode(text.encode()).decode(), **options)

    def update(self, path: str, text: str, **options: str) -> None:
        file = {"content": b64encode(text.encode()).decode()}
        file["sha"] = self.get(f"contents/{path}")["sha"]
        self.call("PUT", f"{REPOSITORY}/contents/{path}", **file, **options)
