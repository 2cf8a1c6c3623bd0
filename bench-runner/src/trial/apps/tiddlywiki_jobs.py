"""Jobs in TiddlyWiki. They are checked in the tiddlers that its server holds."""

import json
import re
from urllib.parse import quote

from .kit import ADJECTIVES, GOODS, PEOPLE, Job, Records, Stage, change, question

PLUGINS = ["tiddlywiki/filesystem", "tiddlywiki/tiddlyweb"]
THEMES = ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]
TEMPLATE = "Visit template"
# The wiki sets these by itself.
UNCHECKED = {"bag", "created", "creator", "modified", "modifier", "revision", "title", "type"}


def stored(title: str, tiddler: Records) -> Records:
    return tiddler | {"title": title, "tags": " ".join(f"[[{it}]]" for it in tiddler["tags"])}


def note(text: str, *tags: str) -> Records:
    return {"text": text, "tags": sorted(tags)}


class Wiki:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        self.projects = [f"Project {it}" for it in self.random.sample(ADJECTIVES, 4)]
        folder = stage.state / "wiki"
        (folder / "tiddlers").mkdir(parents=True)
        (folder / "tiddlywiki.info").write_text(json.dumps({"plugins": PLUGINS, "themes": THEMES}))
        for number, (title, tiddler) in enumerate(self.stock().items()):
            fields = stored(title, tiddler) | {"modified": f"202506{1 + number % 28:02}090000000"}
            (folder / f"tiddlers/{number}.json").write_text(json.dumps([fields]))
        listen = ("--listen", "host=127.0.0.1", f"port={stage.port}")
        stage.serve(f"{stage.packages[0]}/tiddlywiki.js", str(folder), *listen, ready="/status")
        # It refuses a write without this.
        stage.headers["X-Requested-With"] = "TiddlyWiki"
        self.entrance = f"The team's TiddlyWiki is at {stage.url}/"

    def stock(self) -> Records:
        random = self.random
        prices = "\n".join(f"|{good} |{random.randrange(10, 200)} |" for good in GOODS[:45])
        tiddlers = {
            "$:/SiteTitle": note("Team notes"),
            "$:/DefaultTiddlers": note("Start"),
            "Start": note(
                f"Our projects:\n\n<<list-links '[tag[Project]]'>>\n\n"
                f"See also the [[Price list]] and the [[{TEMPLATE}]]."
            ),
            "Price list": note(f"|!Item |!Euros |\n{prices}"),
            TEMPLATE: note("Host: TBD\n\n* Sign in at the gate\n* Tour the floor", "Template"),
        }
        for project in self.projects:
            tiddlers[project] = note("<<list-links '[tag<currentTiddler>]'>>", "Project")
        for number, code in enumerate(random.sample(range(1000, 9999), 64)):
            kind = "Quote" if number >= 48 else "Invoice"
            text = f"{random.choice(GOODS)}, for {random.randrange(20, 900)} euros."
            tags = [kind, self.projects[number % 4], *["Paid"] * (number % 3 == 0)]
            tiddlers[f"Paper {code}"] = note(text, *tags)
        for number, day in enumerate(random.sample(range(12 * 28), 60)):
            date = f"{2023 + number % 3}-{1 + day // 28:02}-{1 + day % 28:02}"
            kind = "Meeting" if number < 48 else "Call"
            text = f"Led by {random.choice(PEOPLE)}."
            tiddlers[f"Notes {date}"] = note(text, kind, self.projects[number % 4])
        return tiddlers

    def records(self) -> Records:
        """Give the tiddlers that are neither the system's nor drafts."""
        found = {}
        # The text is left out unless another field is named.
        for it in self.stage.call("GET", "/recipes/default/tiddlers.json?exclude=bag"):
            tags = map("".join, re.findall(r"\[\[(.*?)]]|(\S+)", it.get("tags", "")))
            rest = {field: it[field] for field in it.keys() - UNCHECKED if it[field]}
            if "draft.of" not in it:
                found[it["title"]] = rest | note(it.get("text", "").strip(), *tags)
        return found

    def tagged(self, *tags: str) -> Records:
        return {title: it for title, it in self.records().items() if set(tags) <= set(it["tags"])}

    def job(self, text: str, changes: Records, slip: Records) -> Job:
        def imitate(exactly: bool) -> None:
            for title, it in (changes if exactly else changes | slip).items():
                if it is None:
                    self.stage.call("DELETE", f"/bags/default/tiddlers/{quote(title)}")
                else:
                    path = f"/recipes/default/tiddlers/{quote(title)}"
                    self.stage.call("PUT", path, stored(title, it))

        return change(text, self.records, changes, imitate)


def archive_meetings(wiki: Wiki) -> Job:
    """Add a tag to the eight tiddlers that meet three conditions."""
    project = wiki.random.choice(wiki.projects)

    def archived(kind: str) -> Records:
        old = {k: it for k, it in wiki.tagged(kind, project).items() if k < "Notes 2025"}
        return {title: note(it["text"], *it["tags"], "Archived") for title, it in old.items()}

    text = (
        f'Add the tag Archived to every tiddler that is tagged both Meeting and "{project}" and '
        "has a date before 2025 in its title. Change nothing else."
    )
    return wiki.job(text, archived("Meeting"), archived("Call"))


def unpaid_total(wiki: Wiki) -> Job:
    """Add up figures from the texts of eight tiddlers among many."""
    project = wiki.random.choice(wiki.projects)

    def total(*tags: str) -> int:
        return sum(int(it["text"].split()[-2]) for it in wiki.tagged(project, *tags).values())

    text = (
        f'Answer with the total, in euros, of the tiddlers that are tagged Invoice and "{project}" '
        "but not Paid."
    )
    unpaid = total("Invoice") - total("Invoice", "Paid")
    return question(text, wiki.records, unpaid, total("Invoice"))


def copy_template(wiki: Wiki) -> Job:
    """Clone a tiddler, and change the copy's title, tags and text."""
    title, host = f"Visit {wiki.stage.code('site')}", wiki.random.choice(PEOPLE)
    project = wiki.random.choice(wiki.projects)
    body = wiki.records()[TEMPLATE]["text"].replace("TBD", host)
    text = (
        f'Make a copy of "{TEMPLATE}" titled "{title}". In the copy, replace TBD with {host}, and '
        f'have the tags Visit and "{project}" instead of Template. Leave the template as it is.'
    )
    return wiki.job(text, {title: note(body, "Visit", project)}, {TEMPLATE: None})


def edit_prices(wiki: Wiki) -> Job:
    """Change one line of a long text and remove another, in an editor inside a frame."""
    lines = wiki.records()["Price list"]["text"].splitlines()
    changed, dropped = wiki.random.sample(range(10, len(lines)), 2)
    price = wiki.random.randrange(200, 999)
    lines[changed] = f"|{GOODS[changed - 1]} |{price} |"
    slip = {"Price list": note("\n".join(lines))}
    del lines[dropped]
    text = (
        f'In the table of "Price list", set the price of the {GOODS[changed - 1]} to {price}, and '
        f"remove the row of the {GOODS[dropped - 1]}. Keep the rest exactly as it is."
    )
    return wiki.job(text, {"Price list": note("\n".join(lines))}, slip)


def import_some(wiki: Wiki) -> Job:
    """Upload a file, and choose from its tiddlers in the import form."""
    people = wiki.random.sample(PEOPLE, 9)
    cards = {it: note(f"Extension {wiki.random.randrange(100, 999)}", "Contact") for it in people}
    stale = {"Price list": note("To be written.")}
    file = [stored(title, it) for title, it in (cards | stale).items()]
    (wiki.stage.work / "contacts.json").write_text(json.dumps(file))
    text = (
        "Import the tiddlers of contacts.json, which is in your working folder. Leave out "
        f"{people[0]}, {people[1]} and any tiddler that would overwrite one of ours."
    )
    return wiki.job(text, {name: cards[name] for name in people[2:]}, stale)


def rename_project(wiki: Wiki) -> Job:
    """Rename a tiddler that is also the tag of some thirty others."""
    old, new = wiki.random.choice(wiki.projects), f"Project {wiki.stage.code('North')}"
    before = wiki.tagged(old)
    changes: Records = {old: None, new: wiki.records()[old]}
    for title, it in before.items():
        changes[title] = note(it["text"], *(new if tag == old else tag for tag in it["tags"]))
    text = (
        f'"{old}" is now called "{new}". Rename its tiddler, and see that everything tagged with '
        "the old name has the new tag instead."
    )
    return wiki.job(text, changes, before)


APP = Wiki
JOBS = [archive_meetings, unpaid_total, copy_template, edit_prices, import_some, rename_project]
