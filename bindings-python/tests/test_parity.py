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


def as_json(value):
    return json.loads(json.dumps(value, default=asdict))


def part(value, like):
    """The part of `value` that has the shape of `like`, whose keys are in camel case."""
    if isinstance(like, list):
        return [part(*pair) for pair in zip(value, like, strict=True)]
    if isinstance(like, dict):
        return {
            key: part(value[snake], like[key])
            for key, snake in zip(like, keywords(like), strict=True)
        }
    return value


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
    if call in ("resolve", "locate"):
        return {"last": getattr(page, call)(entry["argument"], **options)}
    if call == "elements":
        return {"last": page.elements(**options)}
    if call == "table":
        return {"last": page.table(entry.get("argument"))}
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
    if data := entry["expect"].get("data"):
        assert part(as_json(result["last"]), data) == data
    if "error" in result:
        assert result["class"] == result["error"].title().replace("_", "") + "Error"

    if entry.get("command") is False:
        return
    if "error" in result:
        refusal = command(entry)
        assert refusal.returncode == 2
        assert result["message"] in refusal.stderr.decode()
    elif entry["call"] in ("resolve", "locate"):
        records = json.loads(command({"call": "elements", "input": entry["input"]}).stdout)
        assert part(as_json(result["last"]), records[0]) in records
    elif entry["call"] in ("elements", "table"):
        as_data = {"options": {"format": "json"}} if entry["call"] == "table" else {}
        data = json.loads(command(entry | as_data).stdout)
        assert part(as_json(result["last"]), data) == data
    cursor = None
    for text, next_cursor in result.get("pages", []):
        assert command(entry, cursor).stdout.decode() == f"{text}\n"
        cursor = next_cursor
