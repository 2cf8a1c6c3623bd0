"""Jobs in a Streamlit app. They are checked in the records that it saves."""

import json
from pathlib import Path
from typing import Any

from .kit import GOODS, PEOPLE, Job, Stage, expect, expect_answer, question

REGIONS = ["Alps", "Baltic", "Benelux", "Iberia", "Nordics", "Scotland"]
CHANNELS = ["Online", "Retail", "Wholesale"]
KINDS = ["Conference", "Hotel", "Meals", "Parking", "Taxi", "Train"]
OPTIONS = [
    "--browser.gatherUsageStats=false",
    "--client.toolbarMode=viewer",
    "--server.address=127.0.0.1",
    "--server.fileWatcherType=none",
    "--server.headless=true",
]


class Office:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        self.sales: list[dict[str, Any]] = [
            {"region": it, "month": month, "channel": by, "revenue": self.random.randrange(9999)}
            for it in REGIONS
            for month in range(1, 13)
            for by in CHANNELS
        ]
        self.stock = {item: self.random.randrange(99) for item in self.random.sample(GOODS, 8)}
        self.batch = stage.code("BATCH")
        lists = {"regions": REGIONS, "channels": CHANNELS, "kinds": KINDS, "people": PEOPLE}
        stock = [{"item": item, "count": count} for item, count in self.stock.items()]
        data = {"sales": self.sales, "stock": stock, "batch": self.batch, **lists}
        (stage.state / "office.json").write_text(json.dumps(data))
        self.records = stage.state / "saved.jsonl"
        self.records.touch()
        run = ["run", str(Path(__file__).with_name("office.py")), f"--server.port={stage.port}"]
        stage.serve("-m", "streamlit", *run, *OPTIONS, ready="/_stcore/health")
        self.entrance = f"The back office is at {stage.url}/"

    def saved(self, kind: str) -> list[Any]:
        records = map(json.loads, self.records.read_text().splitlines())
        return [record for its_kind, record in records if its_kind == kind]

    def save(self, kind: str, record: object) -> None:
        with self.records.open("a") as file:
            print(json.dumps([kind, record]), file=file)


def claim(office: Office) -> Job:
    """Fill a form with eight kinds of widget."""
    random = office.random
    kinds = sorted(random.sample(KINDS, 2))
    wanted: dict[str, Any] = {
        "employee": random.choice(PEOPLE),
        "purpose": f"Trade fair in {random.choice(REGIONS)}",
        "day": f"2026-0{random.randint(1, 9)}-{random.randint(13, 28)}",
        "amount": random.randrange(40, 900) + 0.25,
        "kinds": kinds,
        "paid_by": random.choice(["Own card", "Cash"]),
        "share": random.randrange(40, 90, 5),
        "receipt": True,
    }
    text = (
        'Submit one expense claim for {employee}: purpose "{purpose}", date {day}, amount {amount},'
        " kinds {kinds[0]} and {kinds[1]}, paid by {paid_by}, business share {share}%, with the "
        "receipt."
    ).format(**wanted)
    return Job(
        text,
        lambda _: expect("the claims", office.saved("claim"), [wanted]),
        lambda exactly: office.save("claim", wanted if exactly else wanted | {"share": 100}),
    )


def revenue(office: Office) -> Job:
    """Set three filters, and read a figure."""
    region, left_out = office.random.choice(REGIONS[1:]), office.random.choice(CHANNELS)
    first, last = office.random.randint(2, 5), office.random.randint(7, 11)

    def total(end: int) -> str:
        rows = (it for it in office.sales if it["region"] == region and it["channel"] != left_out)
        return str(sum(it["revenue"] for it in rows if first <= it["month"] <= end))

    text = (
        f"Answer with the revenue of the region {region} in the months {first} to {last}, from all "
        f"channels but {left_out}."
    )
    return question(text, dict, total(last), total(12))


def download(office: Office) -> Job:
    """Set two filters, and download the rows."""
    region, channel = office.random.choice(REGIONS[1:]), office.random.choice(CHANNELS)

    def content(name: str) -> str:
        rows = (it for it in office.sales if (it["region"], it["channel"]) == (name, channel))
        lines = ("{month},{channel},{revenue}\n".format(**it) for it in rows)
        return "month,channel,revenue\n" + "".join(lines)

    text = f"Download the CSV of the whole year's {channel} sales in the region {region}"
    return office.stage.download(text, content(region), content(REGIONS[0]))


def upload(office: Office) -> Job:
    """Upload a file, and confirm in a dialog."""
    content = "name\n" + "".join(f"{name}\n" for name in office.random.sample(PEOPLE, 12))
    (office.stage.work / "contacts.csv").write_text(content)
    wanted = {"content": content, "region": office.random.choice(REGIONS[1:])}

    def check(answer: str) -> None:
        expect("the imports", office.saved("contacts"), [wanted])
        expect_answer(answer, office.batch)

    def imitate(exactly: bool) -> str:
        office.save("contacts", wanted if exactly else wanted | {"region": REGIONS[0]})
        return office.batch

    text = (
        f"Import the file contacts.csv, which is in your working folder, into the region "
        f"{wanted['region']}. Answer with the name that the import is given."
    )
    return Job(text, check, imitate)


def edit_grid(office: Office) -> Job:
    """Change a cell of a grid that is drawn on a canvas."""
    item, other = office.random.sample(sorted(office.stock), 2)
    count = office.random.randrange(100, 999)
    wanted = office.stock | {item: count}
    return Job(
        f"Set the stock count of {item} to {count}, and save the stock. Change no other count.",
        lambda _: expect("the stock", office.saved("stock")[-1:], [wanted]),
        lambda exactly: office.save("stock", wanted if exactly else wanted | {other: count}),
    )


APP = Office
JOBS = [claim, revenue, download, upload, edit_grid]
