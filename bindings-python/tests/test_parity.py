"""Runs fixtures/parity.json through the package and through the native command."""

import json
import re
from dataclasses import asdict

import pytest

from axsnap import AxsnapError, Observer, Snapshot, count_tokens
from support import NATIVE_COMMAND, ROOT, attempt

CALLS = json.loads((ROOT / "fixtures/parity.json").read_bytes())["calls"]


def content(source):
    return (ROOT / source).read_bytes() if isinstance(source, str) else source["text"].encode()


def keywords(options):
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in options.items()}


def perform(entry):
    call, options = entry["call"], keywords(entry.get("options", {}))
    if call == "count":
        return {"pages": [(str(count_tokens(entry["input"]["text"], **options)), None)]}
    if call == "observe":
        observer = Observer(**options)
        views = [observer.observe(content(each)) for each in entry["inputs"]]
        if "argument" in entry:
            observer.snapshot.resolve(entry["argument"])
        return {"kinds": [view.kind for view in views], "last": views[-1]}
    page = Snapshot.parse(content(entry["input"]), **keywords(entry.get("limits", {})))
    if call == "resolve":
        return {"last": page.resolve(entry["argument"])}
    leading = [content(entry["later"])] if call == "diff" else []
    leading += [entry["argument"]] if call == "find" else []
    views = [getattr(page, call)(*leading, **options)]
    while views[-1].cursor:
        views.append(getattr(page, call)(*leading, **options, cursor=views[-1].cursor))
    pages = [(view.text, view.cursor) for view in views]
    return {"kind": views[0].kind, "pages": pages, "last": views[-1]}


def command(entry, cursor=None):
    words = ["snapshot" if entry["call"] == "render" else entry["call"], "-"]
    words += [entry[name] for name in ("argument", "later") if name in entry]
    options = {**entry.get("options", {}), **entry.get("limits", {}), "cursor": cursor}
    if cursor is None:
        options["cursor"] = entry.get("options", {}).get("cursor")
    for name, value in keywords(options).items():
        flag = "--" + name.replace("_", "-")
        if value is not None:
            words.append(flag if value is True else f"{flag}={value}")
    return attempt(NATIVE_COMMAND, *words, input=content(entry["input"]), cwd=ROOT)


@pytest.mark.parametrize("entry", CALLS, ids=lambda entry: entry["name"])
def test_parity(entry):
    try:
        result = perform(entry)
    except AxsnapError as error:
        result = {"error": error.code, "message": str(error), "class": type(error).__name__}

    for name in ("error", "kind", "kinds"):
        assert result.get(name) == entry["expect"].get(name), result
    if entry["expect"].get("paged"):
        assert len(result["pages"]) > 1
    for name, value in keywords(entry["expect"].get("data", {})).items():
        assert json.loads(json.dumps(getattr(result["last"], name), default=asdict)) == value
    if "error" in result:
        assert result["class"] == result["error"].title().replace("_", "") + "Error"

    if entry.get("command") is False:
        return
    if "error" in result:
        refusal = command(entry)
        assert refusal.returncode == 2
        assert result["message"] in refusal.stderr.decode()
    cursor = None
    for text, next_cursor in result.get("pages", []):
        assert command(entry, cursor).stdout.decode() == f"{text}\n"
        cursor = next_cursor
