"""Jobs in JupyterLab. They are checked in the files that it saves."""

import json
import secrets
from typing import Any

from .kit import ADJECTIVES, Job, Stage, change, expect, expect_answer

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def cell(kind: str, source: str, printed: str | None = None) -> dict[str, Any]:
    made: dict[str, Any] = {"cell_type": kind, "metadata": {}, "source": source}
    if kind == "code":
        outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] if printed else []
        made |= {"execution_count": None, "outputs": outputs}
    return made


def notebook(*cells: dict[str, Any]) -> str:
    head = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": KERNEL}}
    return json.dumps(head | {"cells": cells})


class Lab:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        self.root = stage.state / "project"
        self.write("README.md", "# Field study\n\nReadings, and the notebooks that sum them up.\n")
        for name in ADJECTIVES:
            self.write(f"data/{name.lower()}.csv", self.readings())
        settings = stage.state / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text(
            json.dumps({"fetchNews": "false", "checkForUpdates": False})
        )
        # Not from the seed: whoever holds it can run code.
        token = stage.environment["JUPYTER_TOKEN"] = secrets.token_hex(8)
        place = ["--ip=127.0.0.1", f"--port={stage.port}", f"--ServerApp.root_dir={self.root}"]
        options = ["--no-browser", "--allow-root", "--ServerApp.port_retries=0", *place, *OFFLINE]
        stage.serve("-m", "jupyterlab", *options, ready="/api")
        self.entrance = f"JupyterLab is at {stage.url}/lab?token={token}"

    def readings(self) -> str:
        return "day,mm\n" + "".join(f"{day},{self.random.randrange(99)}\n" for day in range(1, 31))

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def files(self) -> dict[str, object]:
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        shown = (path for path in paths if not any(part.startswith(".") for part in path.parts))
        return {str(path): (self.root / path).read_text(errors="replace").strip() for path in shown}

    def cells(self, path: str) -> list[tuple[str, str, str]]:
        """Give the kind, source and output of each cell that is not empty."""
        expect(f"whether {path} exists", (self.root / path).is_file(), True)
        found = []
        for it in json.loads((self.root / path).read_text())["cells"]:
            outputs = it.get("outputs", [])
            texts = (
                out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs
            )
            printed = "".join("".join(text) for text in texts)
            found.append((it["cell_type"], "".join(it["source"]).strip(), printed.strip()))
        return [it for it in found if it[1]]


def new_notebook(lab: Lab) -> Job:
    """Make, run, name and save a notebook."""
    name, title = f"{lab.stage.code('sums')}.ipynb", f"# {lab.random.choice(ADJECTIVES)} squares"
    limit = lab.random.randrange(100, 999)
    source = f"total = 0\nfor n in range({limit}):\n    total += n * n\nprint(total)"
    printed = str(sum(n * n for n in range(limit)))
    wanted = [("markdown", title, ""), ("code", source, printed)]

    def imitate(exactly: bool) -> None:
        code = cell("code", source, printed if exactly else None)
        lab.write(name, notebook(cell("markdown", title), code))

    text = (
        f"Make a Python notebook named {name} in the top folder. Its first cell is the Markdown "
        f'"{title}". Its second is exactly the code below. Run it, and save the notebook with its '
        f"output.\n\n{source}"
    )
    return Job(text, lambda _: expect("the cells", lab.cells(name), wanted), imitate)


def rerun(lab: Lab) -> Job:
    """Change one cell of a notebook, run all, and read the result."""
    site, threshold = lab.random.choice(ADJECTIVES).lower(), lab.random.randrange(30, 70)
    rows = (lab.root / f"data/{site}.csv").read_text().split()[1:]
    total = sum(mm for row in rows if (mm := int(row.split(",")[1])) > threshold)
    load = f'import csv\n\nrows = list(csv.DictReader(open("data/{site}.csv")))'
    add = 'print("Heavy rain:", sum(int(r["mm"]) for r in rows if int(r["mm"]) > THRESHOLD))'

    def save(value: int, printed: str | None) -> None:
        cells = [cell("code", f"THRESHOLD = {value}"), cell("code", load)]
        title = cell("markdown", "# Rainfall\n\nSums the days above a threshold.")
        lab.write("rainfall.ipynb", notebook(title, *cells, cell("code", add, printed)))

    def check(answer: str) -> None:
        wanted = [(f"THRESHOLD = {threshold}", ""), (load, ""), (add, f"Heavy rain: {total}")]
        expect("the cells", [it[1:] for it in lab.cells("rainfall.ipynb")[1:]], wanted)
        expect_answer(answer, str(total))

    def imitate(exactly: bool) -> str:
        save(threshold, f"Heavy rain: {total}" if exactly else None)
        return str(total)

    save(10, None)
    text = (
        f"In rainfall.ipynb, set THRESHOLD to {threshold}, run all cells and save the notebook. "
        "Answer with the number that it prints."
    )
    return Job(text, check, imitate)


def tidy_files(lab: Lab) -> Job:
    """Make a folder, and move and rename files, in the file browser."""
    moved, renamed = (name.lower() for name in lab.random.sample(ADJECTIVES, 2))
    folder, name = lab.stage.code("archive"), f"{lab.stage.code('site')}.csv"
    moves = {
        f"data/{moved}.csv": f"data/{folder}/{moved}.csv",
        f"data/{renamed}.csv": f"data/{name}",
    }
    changes = dict.fromkeys(moves) | {new: lab.files()[old] for old, new in moves.items()}

    def imitate(exactly: bool) -> None:
        for old, new in moves.items():
            lab.write(new, (lab.root / old).read_text())
            if exactly:
                (lab.root / old).unlink()

    text = (
        f"With the file browser, in the folder data: rename {renamed}.csv to {name}, make a folder "
        f"{folder}, and move {moved}.csv into it."
    )
    return change(text, lab.files, changes, imitate)


def edit_file(lab: Lab) -> Job:
    """Change one line of a text file in the editor."""
    names = [name.lower() for name in ADJECTIVES[:5]]
    before = {name: lab.random.randrange(10, 60) for name in names}
    (name, other), minutes = lab.random.sample(names, 2), lab.random.randrange(61, 240)

    def content(intervals: dict[str, int]) -> str:
        station = "  {}:\n    interval: {}\n    units: [mm, celsius]"
        return "stations:\n" + "\n".join(station.format(*it) for it in intervals.items())

    def imitate(exactly: bool) -> None:
        lab.write("config/stations.yaml", content(before | {name if exactly else other: minutes}))

    lab.write("config/stations.yaml", content(before) + "\n")
    text = (
        f"In the editor, set the interval of the station {name} in config/stations.yaml to "
        f"{minutes}, and save the file. Change nothing else in it."
    )
    changes = {"config/stations.yaml": content(before | {name: minutes})}
    return change(text, lab.files, changes, imitate)


def download(lab: Lab) -> Job:
    """Download a file from a context menu."""
    reports = {f"week-{week}.csv": lab.readings() for week in range(10, 22)}
    for name, content in reports.items():
        lab.write(f"reports/weekly/{name}", content)
    name, other = lab.random.sample(sorted(reports), 2)
    return lab.stage.download(f"Download reports/weekly/{name}", reports[name], reports[other])


APP = Lab
JOBS = [new_notebook, rerun, tidy_files, edit_file, download]
