"""Jobs in Bull Board, a dashboard of job queues. They are checked through its API."""

import json
import os
from pathlib import Path

from .kit import GOODS, PEOPLE, Job, Records, Stage, by_name, change, expect_answer, question

ERRORS = ["Connection timed out", "Connection refused", "Template timed out", "Mailbox is full"]
CITIES = ["Bergen", "Ghent", "Leeds", "Porto", "Turin"]
CURRENCIES = ["EUR", "GBP"]
TOPICS = ["orders", "prices", "stock", "users"]


class Board:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        self.seeds = self.stock()
        (stage.state / "queues.json").write_text(json.dumps(self.seeds))
        *modules, valkey = stage.packages
        folders = (next(it for it in Path(m).parents if it.name == "node_modules") for m in modules)
        stage.environment["NODE_PATH"] = os.pathsep.join(map(str, folders))
        stage.serve(str(Path(__file__).with_name("board.cjs")), valkey, str(stage.port), ready="/")
        self.entrance = f"The dashboard of our job queues, Bull Board, is at {stage.url}/"

    def stock(self) -> dict[str, list[Records]]:
        random = self.random
        orders = (f"ORD-{it}" for it in random.sample(range(10_000, 100_000), 999))

        def seed(name: str, state: str, **data: object) -> Records:
            return {"name": name, "state": state, "data": {"order": next(orders), **data}}

        def failures(name: str, count: int) -> list[Records]:
            errors = random.sample(ERRORS * (count // len(ERRORS)), count)
            return [seed(name, "failed", to=random.choice(PEOPLE)) | {"error": it} for it in errors]

        queues = {"emails": failures("receipt", 36), "emails-bulk": failures("newsletter", 8)}
        kinds = [(name, it) for name in ("charge", "refund") for it in CURRENCIES] * 12
        queues["payments"] = [
            seed(name, "completed", amount=random.randrange(5, 400), currency=currency)
            for name, currency in random.sample(kinds, len(kinds))
        ]
        queues["shipping"] = [
            seed("dispatch", "delayed", item=it, city=random.choice(CITIES), parcels=1)
            for it in random.sample(GOODS, 26)
        ]
        queues["invoices"] = [seed("print", "failed") for _ in range(24)]
        for it in queues["invoices"]:
            it["error"] = f"The printer gave up on {it['data']['order']}"
            it["logs"] = ["Started", f"Sent as ticket {self.stage.code('TCK')}", "No reply"]
        counts = iter(random.sample(range(1, 13), 12))
        for verb in ("export", "import", "sync"):
            for topic in TOPICS:
                done = [seed(verb, "completed") for _ in range(random.randrange(10))]
                waiting = [seed(verb, "waiting") for _ in range(next(counts))]
                queues[f"{verb}-{topic}"] = done + waiting
        return queues

    def jobs(self, queue: str, state: str) -> list[Records]:
        path = f"/api/queues?activeQueue={queue}&status={state}&jobsPerPage=999"
        queues = self.stage.call("GET", path)["queues"]
        return list(next(it["jobs"] for it in queues if it["name"] == queue))

    def records(self) -> Records:
        """Name a job by its queue and its order. A paused queue's jobs count as waiting."""
        found: list[tuple[str, object]] = []
        for queue in self.stage.call("GET", "/api/queues")["queues"]:
            found.append((queue["name"], {"paused": queue["isPaused"]}))
            for state in (state for state, count in queue["counts"].items() if count):
                for it in self.jobs(queue["name"], state):
                    order = it["data"].get("order") if isinstance(it["data"], dict) else None
                    job = {"name": it["name"], "data": it["data"]}
                    job["state"] = "waiting" if state == "paused" else state
                    job["attempts"] = it["opts"].get("attempts") or 1
                    found.append((f"{queue['name']}/{order}", job))
        return by_name(found)

    def act(self, queue: str, seed: Records, action: str, body: object = None) -> None:
        path = f"/api/queues/{queue}/{self.seeds[queue].index(seed) + 1}/{action}"
        self.stage.call("PUT" if body is None else "PATCH", path, body)


def retry_failures(board: Board) -> Job:
    """Retry the nine jobs with one error, over four pages of cards."""
    error, before = board.random.choice(ERRORS[:3]), board.records()
    seeds = [it for it in board.seeds["emails"] if it["error"] == error]
    names = (f"emails/{it['data']['order']}" for it in seeds)

    def imitate(exactly: bool) -> None:
        for seed in seeds if exactly else seeds[1:]:
            board.act("emails", seed, "retry")

    text = (
        f'In the queue emails, retry every job that failed with "{error}". Leave the other failed '
        "jobs alone. No worker is running, so the retried jobs will just wait."
    )
    changes = {name: before[name] | {"state": "waiting"} for name in names}
    return change(text, board.records, changes, imitate)


def total_refunds(board: Board) -> Job:
    """Add up a field of twelve jobs, over five pages of cards."""
    currency = board.random.choice(CURRENCIES)
    refunds = (it["data"] for it in board.seeds["payments"] if it["name"] == "refund")
    amounts = [it["amount"] for it in refunds if it["currency"] == currency]
    text = (
        f"Answer with the total amount of the completed refund jobs in {currency} in the queue "
        "payments."
    )
    return question(text, board.records, sum(amounts), sum(amounts[1:]))


def add_job(board: Board) -> Job:
    """Fill a dialog that has two JSON editors."""
    queue, attempts = f"export-{board.random.choice(TOPICS)}", board.random.randint(3, 9)
    data = {"order": board.stage.code("RUN"), "rows": board.random.randrange(100, 999)}

    def imitate(exactly: bool) -> None:
        job = {"name": "backfill", "data": data, "options": {"attempts": attempts * exactly}}
        board.stage.call("POST", f"/api/queues/{queue}/add", job)

    text = (
        f"Add a job named backfill to the queue {queue}, with the data {json.dumps(data)} and the "
        f"option attempts set to {attempts}."
    )
    job = {"name": "backfill", "data": data, "state": "waiting", "attempts": attempts}
    return change(text, board.records, {f"{queue}/{data['order']}": job}, imitate)


def edit_data(board: Board) -> Job:
    """Find a job by its data, change the data, and promote the job."""
    seed = board.random.choice(board.seeds["shipping"])
    city = board.random.choice([it for it in CITIES if it != seed["data"]["city"]])
    data = seed["data"] | {"city": city}
    name = f"shipping/{data['order']}"

    def imitate(exactly: bool) -> None:
        board.act("shipping", seed, "update-data", {"jobData": data if exactly else {"city": city}})
        board.act("shipping", seed, "promote")

    text = (
        f"The queue shipping has a delayed job for the order {data['order']}. Change the city in "
        f"its data to {city}, keeping the rest, and then promote the job so that it is waiting."
    )
    changes = {name: board.records()[name] | {"data": data, "state": "waiting"}}
    return change(text, board.records, changes, imitate)


def pause_queues(board: Board) -> Job:
    """Compare the counts of many queues' cards, and pause some of the queues."""
    verbs = sorted(board.random.sample(["export-", "import-", "sync-"], 2))
    queues = board.stage.call("GET", "/api/queues")["queues"]
    waiting = {it["name"]: it["counts"]["waiting"] for it in queues}
    longest = sorted((it for it in waiting if it.startswith(tuple(verbs))), key=waiting.__getitem__)
    limit = waiting[longest[3]]
    busy = [it for it in longest if waiting[it] > limit]

    def imitate(exactly: bool) -> None:
        for queue in busy if exactly else longest[3:]:
            board.stage.call("PUT", f"/api/queues/{queue}/pause")

    text = (
        f'Pause every queue whose name starts with "{verbs[0]}" or "{verbs[1]}" and that has more '
        f"than {limit} waiting jobs. Leave the other queues running."
    )
    return change(text, board.records, {it: {"paused": True} for it in busy}, imitate)


def read_log(board: Board) -> Job:
    """Find a job by its data, read its log, and remove it."""
    seed, other = board.random.sample(board.seeds["invoices"], 2)
    order = seed["data"]["order"]
    text = (
        f"In the queue invoices, the job for the order {order} failed. Answer with the ticket that "
        "its logs name, and remove that job."
    )
    removal = change(
        text,
        board.records,
        {f"invoices/{order}": None},
        lambda _: board.act("invoices", seed, "clean"),
    )

    def check(answer: str) -> None:
        removal.check(answer)
        expect_answer(answer, seed["logs"][1].split()[-1])

    def imitate(exactly: bool) -> str:
        removal.imitate(exactly)
        return str((seed if exactly else other)["logs"][1])

    return Job(text, check, imitate)


APP = Board
JOBS = [retry_failures, total_refunds, add_job, edit_data, pause_queues, read_log]
