"""Jobs in Wagtail's admin. They are checked in its database."""

import json
from uuid import uuid4

from .kit import GOODS, PEOPLE, THINGS, Job, change, question
from .newsroom import CITIES, FORM, KINDS, NOW, WORKSHOPS, YEARS, Newsroom, content, stream


def publish_article(site: Newsroom) -> Job:
    """Make a page with a date, a chooser dialog and rich text, and publish it."""
    random = site.random
    title, author = f"Meet the new {random.choice(GOODS)}", random.randrange(30, len(PEOPLE))
    day, body = f"2026-03-{random.randint(13, 28)}", f"Order it as {site.stage.code('SKU')}"
    fields = {"date": day, "intro": f"In shops from week {random.randint(14, 40)}"}
    fields["body"] = f"<p>{body}</p>"
    page = content({"title": title, "author": author + 1, **fields})

    def imitate(exactly: bool) -> None:
        [row] = site.rows("SELECT * FROM wagtailcore_page WHERE title LIKE 'Offer%' LIMIT 1")
        row |= {"id": None, "title": title, "live": exactly, "translation_key": uuid4().hex}
        made = site.add("wagtailcore_page", **row | {"path": f"{site.page('News')['path']}00ZZ"})
        site.add("press_article", page_ptr_id=made, author_id=author + 1, **fields)

    text = (
        f'Publish a new article under News, titled "{title}": date {day}, author {PEOPLE[author]}, '
        f'intro "{fields["intro"]}" and body "{body}".'
    )
    changes = {f"News/{title}": {"live": 1, "page": page, "draft": page}}
    return change(text, site.records, changes, imitate)


def unpublish(site: Newsroom) -> Job:
    """Unpublish ten pages or so of a paged list, among pages with like titles."""
    start = f"{site.random.choice(KINDS)} {site.random.choice(YEARS)}:"
    pages = site.records().items()
    changes = {name: it | {"live": 0} for name, it in pages if name.startswith(f"News/{start}")}

    def imitate(exactly: bool) -> None:
        under = site.page("News" if exactly else "Home")["path"]
        where = "title LIKE ? AND path LIKE ?"
        site.rows(f"UPDATE wagtailcore_page SET live = 0 WHERE {where}", f"{start}%", f"{under}%")

    text = f'Unpublish every page under News whose title starts with "{start}", and no other page.'
    return change(text, site.records, changes, imitate)


def count_seats(site: Newsroom) -> Job:
    """Add up a column over four pages of form submissions."""
    workshop = site.random.choice(WORKSHOPS)
    seats = [it["seats"] for it in site.bookings() if it["workshop"] == workshop]
    text = (
        f'People book seats through the form "{FORM}". Answer with the total number of seats '
        f'booked for the workshop "{workshop}" (exactly that name).'
    )
    return question(text, site.records, sum(seats), sum(seats[1:]))


def save_draft(site: Newsroom) -> Job:
    """Find a page, change two fields, and leave the change unpublished."""
    pages = site.records()
    name = site.random.choice([it for it in pages if it.startswith("News/") and pages[it]["live"]])
    title, old = name.removeprefix("News/"), pages[name]["page"]
    author = site.random.choice([it for it in range(len(PEOPLE)) if it + 1 != old["author"]])
    intro = f"Back in stock in week {site.random.randint(2, 50)}"
    draft = old | {"intro": intro, "author": author + 1}

    def imitate(exactly: bool) -> None:
        page = site.page(title)
        kinds = dict.fromkeys(("content_type_id", "base_content_type_id"), page["content_type_id"])
        row = {"object_id": page["id"], "object_str": title, "created_at": NOW, **kinds}
        made = site.add("wagtailcore_revision", content=json.dumps(draft | {"steps": ""}), **row)
        site.rows("UPDATE wagtailcore_page SET latest_revision_id = ? WHERE title = ?", made, title)
        if not exactly:
            site.edit("article", page["id"], intro=intro, author_id=author + 1)

    text = (
        f'In the article "{title}", change the author to {PEOPLE[author]} and the intro to '
        f'"{intro}". Save that as a draft: the live page must stay as it is.'
    )
    return change(text, site.records, {name: pages[name] | {"draft": draft}}, imitate)


def insert_step(site: Newsroom) -> Job:
    """Insert a block in the middle of a stream of blocks, and delete another."""
    title = f"Caring for your {site.random.choice(THINGS).lower()}"
    old = site.records()[f"Guides/{title}"]["page"]
    *kept, dropped = old["steps"]
    place, minutes = site.random.randint(1, 2), site.random.randint(31, 90)
    new = {"instruction": f"Apply wax no. {site.random.randint(2, 99)}", "minutes": minutes}
    page = old | {"steps": [*kept[:place], new, *kept[place:]]}

    def imitate(exactly: bool) -> None:
        steps = page["steps"] if exactly else [*kept, new]
        site.edit("guide", site.page(title)["id"], steps=stream(steps))

    text = (
        f'In the guide "{title}", add the step "{new["instruction"]}", of {minutes} minutes, right '
        f'after "{kept[place - 1]["instruction"]}". Remove the step "{dropped["instruction"]}", '
        "and publish the guide."
    )
    changes = {f"Guides/{title}": {"live": 1, "page": page, "draft": page}}
    return change(text, site.records, changes, imitate)


def delete_stockists(site: Newsroom) -> Job:
    """Delete the twelve rows that meet two conditions, over four pages."""
    city = site.random.choice(CITIES)
    ended = "FROM press_stockist WHERE city = ? AND contract_ends < ?"
    rows = site.rows(f"SELECT name {ended}", city, "2026-01-01")

    def imitate(exactly: bool) -> None:
        site.rows(f"DELETE {ended}", city, "2026-01-01" if exactly else "2027-01-01")

    text = (
        f"Among the snippets, delete every stockist in {city} whose contract ends before 2026. "
        "Keep all the others."
    )
    return change(text, site.records, {f"stockist {it['name']}": None for it in rows}, imitate)


APP = Newsroom
JOBS = [publish_article, unpublish, count_seats, save_draft, insert_step, delete_stockists]
