"""Jobs in Gitea. They are checked through its API."""

import time
from contextlib import suppress

from .forge import COLLEAGUES, LABELS, MILESTONES, OWNER, PARTS, REPOSITORY, Forge
from .kit import Job, expect


def new_issue(forge: Forge) -> Job:
    """Open an issue, with labels, a milestone and an assignee from dropdowns."""
    random = forge.random
    title = f"Add tests for the {random.choice(PARTS)}"
    body, labels = f"Follows from {forge.stage.code('AUDIT')}.", sorted(random.sample(LABELS, 2))
    milestone, assignee = random.choice(MILESTONES), random.choice(COLLEAGUES)

    def check(_answer: str) -> None:
        found = [
            (
                issue["body"].strip(),
                sorted(label["name"] for label in issue["labels"]),
                (issue["milestone"] or {}).get("title"),
                [user["login"] for user in issue["assignees"] or []],
            )
            for issue in forge.get("issues?limit=50")
            if issue["title"] == title
        ]
        expect("the issue", found, [(body, labels, milestone, [assignee])])

    def imitate(exactly: bool) -> None:
        ids = [forge.labels[name] for name in (labels if exactly else labels[:1])]
        rest = {"milestone": forge.milestones[milestone], "assignees": [assignee]}
        forge.add("issues", title=title, body=body, labels=ids, **rest)

    text = (
        f'Open an issue titled "{title}", with the text "{body}", the labels {labels[0]} and '
        f"{labels[1]}, the milestone {milestone} and the assignee {assignee}."
    )
    return Job(text, check, imitate)


def close_issue(forge: Forge) -> Job:
    """Search for an issue, comment on it and close it."""
    error = forge.random.choice(sorted(forge.errors))
    number, comment = forge.errors[error], f"Fixed in {forge.stage.code('build')}."

    def check(_answer: str) -> None:
        closed = forge.get("issues?state=closed&type=issues")
        expect("the closed issues", [issue["number"] for issue in closed], [number])
        comments = forge.get(f"issues/{number}/comments")
        expect("its comments", [it["body"].strip() for it in comments], [comment])

    def imitate(exactly: bool) -> None:
        forge.add(f"issues/{number}/comments", body=comment)
        if exactly:
            forge.call("PATCH", f"{REPOSITORY}/issues/{number}", state="closed")

    text = f'One issue mentions the error {error}. Comment "{comment}" on it, and close it.'
    return Job(text, check, imitate)


def propose_change(forge: Forge) -> Job:
    """Edit a file in the web editor, and open a pull request."""
    old, new = forge.random.sample(range(10, 99), 2)
    content = '{{\n  "cache": {{\n    "minutes": {},\n    "shared": true\n  }}\n}}\n'
    branch, title = forge.stage.code("cache"), f"Cache for {new} minutes"
    forge.create("settings.json", content.format(old))

    def check(_answer: str) -> None:
        for where, minutes in (("main", old), (branch, new)):
            found = forge.read("settings.json", where).splitlines()
            expect(f"the file on {where}", found, content.format(minutes).splitlines())
        pulls = (it for it in forge.get("pulls?state=open") if it["head"]["ref"] == branch)
        found = [f"{it['title']} into {it['base']['ref']}" for it in pulls]
        expect("the pull request", found, [f"{title} into main"])

    def imitate(exactly: bool) -> None:
        forge.update("settings.json", content.format(new) + "}" * (not exactly), new_branch=branch)
        forge.add("pulls", title=title, head=branch, base="main")

    text = (
        f"In settings.json, change the cache's minutes to {new} and nothing else. Commit that to a "
        f'new branch {branch}, and open a pull request into main titled "{title}".'
    )
    return Job(text, check, imitate)


def new_repository(forge: Forge) -> Job:
    """Make a repository, and change its settings."""
    name, colleague = forge.stage.code("tool"), forge.random.choice(COLLEAGUES)
    licence = forge.random.choice(["MIT", "Apache-2.0"])
    path = f"/repos/{OWNER}/{name}"

    def check(_answer: str) -> None:
        expect("whether it is private", forge.call("GET", path)["private"], True)
        start = forge.call("GET", f"{path}/contents/LICENSE")["content"][:4]
        # "MIT" and "Apa" in base64.
        expect("the start of its licence", start, "TUlU" if licence == "MIT" else "QXBh")
        members = forge.call("GET", f"{path}/collaborators")
        expect("its collaborators", [user["login"] for user in members], [colleague])
        access = forge.call("GET", f"{path}/collaborators/{colleague}/permission")
        expect("the collaborator's access", access["permission"], "read")

    def imitate(exactly: bool) -> None:
        options = {"private": True, "auto_init": True, "readme": "Default", "license": licence}
        forge.call("POST", "/user/repos", name=name, **options)
        access = "read" if exactly else "write"
        forge.call("PUT", f"{path}/collaborators/{colleague}", permission=access)

    text = (
        f"Make a private repository named {name}, initialised with the licence {licence}. Add "
        f"{colleague} to it as a collaborator who may only read."
    )
    return Job(text, check, imitate)


def merge(forge: Forge) -> Job:
    """Find the pull request that touches a file, and squash it."""
    numbers = {}
    for part in forge.random.sample(PARTS, 3):
        branch = forge.stage.code("patch")
        forge.create(f"docs/{part}.md", f"# The {part}\n", new_branch=branch, message="Add a page")
        pull = forge.add("pulls", title=f"Docs from {branch}", head=branch, base="main")
        numbers[part] = pull["number"]
    part = forge.random.choice(sorted(numbers))

    def check(_answer: str) -> None:
        pulls = [it for it in forge.get("pulls?state=all") if it["merged"]]
        expect("the merged pull requests", [it["number"] for it in pulls], [numbers[part]])
        commit = forge.get(f"git/commits/{pulls[0]['merge_commit_sha']}")
        # A rebase also has one parent, but keeps the branch's own message.
        squashed = len(commit["parents"]) == 1 and commit["commit"]["message"] != "Add a page\n"
        expect("whether it was squashed", squashed, True)

    def imitate(exactly: bool) -> None:
        # Gitea refuses until it has looked for conflicts.
        for _ in range(60):
            with suppress(RuntimeError):
                forge.add(f"pulls/{numbers[part]}/merge", Do="squash" if exactly else "merge")
                return
            time.sleep(1)

    text = f"One open pull request adds docs/{part}.md. Merge that one, as a squash commit."
    return Job(text, check, imitate)


def download(forge: Forge) -> Job:
    """Download a file of the right release."""
    minor, contents = forge.random.randrange(2, 9), []
    for tag in (f"v1.{minor - 1}.0", f"v1.{minor}.0", f"v1.{minor + 1}.0-rc1"):
        release = forge.add("releases", tag_name=tag, name=tag, prerelease="rc" in tag)["id"]
        contents.append(f"{forge.random.getrandbits(128):032x}  storefront-{tag}.tar.gz\n")
        assets = f"{REPOSITORY}/releases/{release}/assets?name=checksums.txt"
        forge.stage.call("POST", f"/api/v1{assets}", contents[-1].encode())
    text = "Download checksums.txt of the latest stable release"
    return forge.stage.download(text, contents[1], contents[2])


APP = Forge
JOBS = [new_issue, close_issue, propose_change, new_repository, merge, download]
