"""Wagtail, with the seeded site of `press/`, and its database."""

import hashlib
import json
import re
import shutil
import sqlite3
from pathlib import Path
from typing import Any
from uuid import uuid4

from .django_jobs import hashed
from .kit import ADJECTIVES, LAST_NAMES, PEOPLE, Records, Stage, by_name

KINDS = ["Offer", "Recall", "Review", "Offer ended"]
YEARS = [2023, 2024]
FORM = "Workshop booking"
WORKSHOPS = ["Pottery", "Pottery II", "Weaving", "Weaving II"]
CITIES = ["Bergen", "Ghent", "Porto", "Portsmouth"]
STEPS = ["Dust it", "Rinse it", "Dry it", "Oil the joints", "Polish it", "Tighten the screws"]
NOW = "2025-06-01 09:00:00"
PAGES = """wagtailcore_page page
    LEFT JOIN press_article article ON article.page_ptr_id = page.id
    LEFT JOIN press_guide guide ON guide.page_ptr_id = page.id"""


def stream(steps: list[dict[str, object]]) -> str:
    return json.dumps([{"type": "step", "value": it, "id": str(uuid4())} for it in steps])


def content(page: Records) -> Records:
    """Take what an editor wrote from a page's row or revision, without the editor's own keys."""
    return {
        **{field: page.get(field) for field in ("title", "date", "author", "intro")},
        "body": re.sub(r' data-block-key="\w+"', "", page.get("body") or ""),
        "steps": [block["value"] for block in json.loads(page.get("steps") or "[]")],
    }


class Newsroom:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        stage.environment["DJANGO_SETTINGS_MODULE"] = "apps.press.settings"
        self.database = sqlite3.connect(self.copy_database(), isolation_level=None, timeout=60)
        self.database.row_factory = sqlite3.Row
        stage.callback(self.database.close)
        password = stage.code("pw")
        self.rows("BEGIN")
        self.rows("UPDATE auth_user SET password = ?", hashed(password))
        self.rows("UPDATE wagtailcore_site SET hostname = '127.0.0.1', port = ?", stage.port)
        self.stock()
        self.rows("COMMIT")
        stage.serve("-m", "apps.press", str(stage.port), ready="/admin/login/")
        self.entrance = (
            f"Sign in to Wagtail at {stage.url}/admin/ as admin, with the password {password}"
        )

    def copy_database(self) -> Path:
        """Migrating is slow, so its result is kept beside the installation."""
        here = Path(__file__)
        sources = [here, here.with_name("kit.py"), *sorted(here.parent.glob("*/*.py"))]
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
        kept = Path(self.stage.program).parent.parent / f"press-{digest}.sqlite"
        own = self.stage.state / "press.sqlite"
        if kept.exists():
            shutil.copy(kept, own)
        else:
            self.stage.run("-m", "apps.press")
            Path(shutil.copy(own, kept.with_suffix(f".{uuid4()}"))).replace(kept)
        return own

    def stock(self) -> None:
        random = self.random
        for page in self.rows("SELECT page_ptr_id, date FROM press_article"):
            day = f"{page['date'][:4]}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"
            intro = f"Now from {random.randrange(10, 200)} euros."
            author = random.randint(1, len(PEOPLE))
            self.edit("article", page["page_ptr_id"], date=day, author_id=author, intro=intro)
        for page in self.rows("SELECT page_ptr_id FROM press_guide"):
            chosen = random.sample(STEPS, 4)
            steps = [{"instruction": it, "minutes": random.randint(2, 30)} for it in chosen]
            self.edit("guide", page["page_ptr_id"], steps=stream(steps))
        published = "first_published_at = ?1, last_published_at = ?1"
        self.rows(f"UPDATE wagtailcore_page SET {published}, latest_revision_created_at = ?1", NOW)
        names = [f"{last} {adjective}" for last in LAST_NAMES for adjective in ADJECTIVES]
        for number, name in enumerate(random.sample(names, 72)):
            ends = f"{2024 + number % 3}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"
            self.add("press_stockist", name=name, city=CITIES[number % 4], contract_ends=ends)
        form = self.page(FORM)["id"]
        for number, name in enumerate(random.sample(PEOPLE, 74)):
            data = {"name": name, "workshop": random.choice(WORKSHOPS)}
            row = {"form_data": json.dumps(data | {"seats": random.randint(1, 9)}), "page_id": form}
            sent = f"2025-05-{1 + number // 3:02} {10 + number % 3}:00:00"
            self.add("wagtailforms_formsubmission", submit_time=sent, **row)

    def rows(self, statement: str, *values: object) -> list[Records]:
        return [dict(row) for row in self.database.execute(statement, values)]

    def add(self, table: str, **row: object) -> int | None:
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.database.execute(statement, list(row.values())).lastrowid

    def edit(self, kind: str, page: int, **row: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in row)
        self.rows(f"UPDATE press_{kind} SET {columns} WHERE page_ptr_id = ?", *row.values(), page)

    def page(self, title: str) -> Records:
        return self.rows("SELECT * FROM wagtailcore_page WHERE title = ?", title)[0]

    def bookings(self) -> list[Any]:
        rows = self.rows("SELECT form_data FROM wagtailforms_formsubmission ORDER BY id")
        return [json.loads(row["form_data"]) for row in rows]

    def records(self) -> Records:
        """Name a page by its parent and title. Give what is published and the latest draft."""
        revision = "SELECT content FROM wagtailcore_revision WHERE id = latest_revision_id"
        columns = f"page.*, article.*, steps, author_id author, ({revision}) revision"
        pages = self.rows(f"SELECT {columns} FROM {PAGES}")
        titles = {page["path"]: page["title"] for page in pages}
        found: list[tuple[str, object]] = []
        for page in pages:
            draft = content(json.loads(page["revision"]) if page["revision"] else page)
            name = f"{titles.get(page['path'][:-4])}/{page['title']}"
            found.append((name, {"live": page["live"], "page": content(page), "draft": draft}))
        for kind in ("author", "stockist"):
            found += [
                (f"{kind} {it['name']}", it) for it in self.rows(f"SELECT * FROM press_{kind}")
            ]
        found += [(f"booking {it['name']}", it) for it in self.bookings()]
        return by_name(found)
