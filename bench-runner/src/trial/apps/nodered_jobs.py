"""Jobs in Node-RED's editor. They are checked in the flows that were deployed."""

import json
import re
from collections.abc import Callable

from .kit import Job, Records, Stage, by_name, expect_same, question

ROOMS = ["Boiler", "Cellar", "Dock", "Dryer", "Freezer", "Kiln", "Office", "Roof"]
SENSORS = ["heat", "damp", "power"]
SETTINGS = {
    "uiHost": "127.0.0.1",
    "flowFile": "flows.json",
    "credentialSecret": False,
    "telemetry": {"enabled": False, "updateNotification": False},
    "externalModules": {"palette": {"allowInstall": False}, "modules": {"allowInstall": False}},
    "editorTheme": {"tours": False, "palette": {"catalogues": []}},
}
# The editor fills in other properties as it likes, and a node may be moved.
CHECKED = {
    "tab": ["disabled", "info", "env"],
    "inject": ["topic", "repeat", "once"],
    "function": ["func"],
    "switch": ["property", "rules"],
    "change": ["rules"],
    "delay": ["pauseType", "timeout", "timeoutUnits"],
    "debug": ["active", "complete"],
}
# What the editor needs to accept a seeded node as valid.
DEFAULTS: Records = {
    "inject": {"props": [{"p": "payload"}], "repeat": "", "payload": "21", "payloadType": "num"},
    "function": {"outputs": 1, "timeout": 0},
    "switch": {"property": "payload", "propertyType": "msg", "checkall": "true", "outputs": 2},
    "delay": {"pauseType": "delay", "timeoutUnits": "seconds", "rateUnits": "second", "outputs": 1}
    | dict.fromkeys(["rate", "nbRateUnits", "randomFirst", "randomLast"], "1")
    | {"randomUnits": "seconds"},
    "debug": {"active": True, "tosidebar": True, "complete": "payload", "targetType": "msg"},
}
CODE = """\
const gain = {gain};
const offset = {offset};
if (typeof msg.payload !== "number") {{
    return null;
}}
msg.payload = msg.payload * gain + offset;
return msg;"""


def setting(field: str, value: str, kind: str) -> Records:
    return {"t": "set", "p": field, "pt": "msg", "to": value, "tot": kind}


def described(nodes: list[Records]) -> Records:
    """Name each node by its flow and its name, since the editor chooses a new node's id."""
    labels = {it["id"]: it.get("label") or it.get("name") or it["type"] for it in nodes}
    found = []
    for it in nodes:
        fields = {key: it.get(key) for key in ["type", "d", *CHECKED.get(it["type"], [])]}
        outputs = enumerate(it.get("wires", []), 1)
        fields["wires"] = sorted(
            (n, labels[to]) for n, ids in outputs for to in ids if to in labels
        )
        # The dialog of a debug node saves the default message property under either name.
        if fields.get("complete") == "false":
            fields["complete"] = "payload"
        for key in fields.keys() & {"func", "info"}:
            fields[key] = "".join((fields[key] or "").split())
        name = f"{labels.get(it.get('z'), 'flow')}/{labels[it['id']]}"
        found.append((name, {key: value for key, value in fields.items() if value}))
    return by_name(found)


class Plant:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        nodes: list[Records] = []
        for room in ROOMS:
            nodes.append({"id": room, "type": "tab", "label": room})
            for row, sensor in enumerate(SENSORS):
                nodes += self.chain(room, sensor, 70 + 170 * row)
        (stage.state / "flows.json").write_text(json.dumps(nodes))
        (stage.state / "settings.js").write_text(f"module.exports = {json.dumps(SETTINGS)};")
        options = (f"--userDir={stage.state}", f"--port={stage.port}")
        stage.serve(f"{stage.packages[0]}/red.js", *options, ready="/flows")
        self.entrance = (
            f"Node-RED is at {stage.url}/ and a change counts only once it has been deployed."
        )

    def chain(self, room: str, sensor: str, top: int) -> list[Records]:
        """Make the nodes that read one sensor, and raise its alarm."""
        random = self.random
        code = CODE.format(gain=random.randint(2, 9), offset=random.randint(10, 49))
        limits = [{"t": "gt", "v": str(random.randint(50, 99)), "vt": "num"}, {"t": "else"}]
        steps: list[tuple[str, str, Records]] = [
            ("inject", "Read", {}),
            ("function", "Scale", {"func": code}),
            ("switch", "Limit", {"rules": limits}),
            ("change", "Label", {"rules": [setting("topic", f"{room}/{sensor}", "str")]}),
            ("delay", "Hold", {"timeout": str(random.randint(5, 240))}),
            ("debug", "Alarm", {}),
        ]
        nodes: list[Records] = []
        for place, (kind, verb, fields) in enumerate(steps):
            node = {"id": f"{random.getrandbits(64):016x}", "type": kind, "z": room}
            spot = {"x": 120 + 200 * (place % 3) + 60 * (place // 3), "y": top + 70 * (place // 3)}
            own = {"name": f"{verb} {sensor}", "wires": [[]] * (1 + (kind == "switch"))}
            if nodes:
                nodes[-1]["wires"][0] = [node["id"]]
            nodes.append(node | spot | own | DEFAULTS.get(kind, {}) | fields)
        nodes[-1]["wires"] = []
        if sensor == "heat" or random.random() < 0.4:
            is_sure = sensor == "heat" and room in ROOMS[::2]
            word = "TEMP" if is_sure else random.choice(["TEMP", "TEMPERATURE", "Keep TEMP"])
            extra = {"id": f"{random.getrandbits(64):016x}", "name": f"{word} {sensor}"}
            nodes.append(nodes[-1] | extra | {"x": 630, "y": top - 40})
            nodes[1]["wires"][0].append(extra["id"])
        return nodes

    def nodes(self) -> list[Records]:
        return list(self.stage.call("GET", "/flows"))

    def records(self) -> Records:
        return described(self.nodes())

    def pick(self) -> tuple[str, str]:
        return self.random.choice(ROOMS[1:]), self.random.choice(SENSORS)

    def job(self, text: str, edit: Callable[[list[Records], bool], None]) -> Job:
        """`edit` changes the nodes as the job asks, or with one slip."""
        done, slipped = self.nodes(), self.nodes()
        edit(done, True)
        edit(slipped, False)

        def imitate(exactly: bool) -> None:
            self.stage.call("POST", "/flows", done if exactly else slipped)

        wanted = described(done)
        return Job(text, lambda _: expect_same("the node", self.records(), wanted), imitate)


def named(nodes: list[Records], room: str, name: str) -> Records:
    return next(it for it in nodes if (it.get("z"), it.get("name")) == (room, name))


def delete_probes(plant: Plant) -> Job:
    """Delete nodes from many flows, among nodes with like names."""
    spared = plant.random.choice(ROOMS[::2])

    def edit(nodes: list[Records], exactly: bool) -> None:
        probes = [it for it in nodes if it.get("name", "").startswith("TEMP ")]
        for probe in probes:
            if probe["z"] != spared or not exactly:
                nodes.remove(probe)

    text = (
        "Delete every debug node whose name has TEMP as its whole first word, in all flows but "
        f"{spared}. Change nothing else."
    )
    return plant.job(text, edit)


def total_delay(plant: Plant) -> Job:
    """Add up a setting of one node in each of eight flows."""
    name = f"Hold {plant.random.choice(SENSORS)}"
    waits = [int(it["timeout"]) for it in plant.nodes() if it.get("name") == name]
    text = (
        f'Every flow has a delay node named "{name}". Answer with the sum of their delays, in '
        "seconds."
    )
    return question(text, plant.records, sum(waits), sum(waits[1:]))


def edit_function(plant: Plant) -> Job:
    """Change a number in a code editor."""
    (room, sensor), offset = plant.pick(), plant.random.randint(50, 99)

    def edit(nodes: list[Records], exactly: bool) -> None:
        node = named(nodes, room if exactly else ROOMS[0], f"Scale {sensor}")
        node["func"] = re.sub(r"offset = \d+", f"offset = {offset}", node["func"])

    text = (
        f'In the flow {room}, the function "Scale {sensor}" has a constant named offset. Set it to '
        f"{offset}, and keep the rest of the code."
    )
    return plant.job(text, edit)


def add_rule(plant: Plant) -> Job:
    """Add a row to a node's list of rules, and choose its value's type from a menu."""
    (room, sensor), level = plant.pick(), str(plant.random.randint(2, 9))

    def edit(nodes: list[Records], exactly: bool) -> None:
        rule = setting("severity", level, "num" if exactly else "str")
        named(nodes, room, f"Label {sensor}")["rules"].append(rule)

    text = (
        f'In the flow {room}, give the change node "Label {sensor}" a second rule, which sets '
        f"msg.severity to the number {level} (not a string)."
    )
    return plant.job(text, edit)


def wire_node(plant: Plant) -> Job:
    """Put a node on the canvas, name it, and wire it to a port."""
    (room, sensor), name = plant.pick(), plant.stage.code("Normal")

    def edit(nodes: list[Records], exactly: bool) -> None:
        nodes.append(named(nodes, room, f"Alarm {sensor}") | {"id": name, "name": name})
        named(nodes, room, f"Limit {sensor}")["wires"][1 if exactly else 0].append(name)

    text = (
        f'In the flow {room}, add a debug node named "{name}" that shows msg.payload, and connect '
        f'the second output of the switch "Limit {sensor}" to it.'
    )
    return plant.job(text, edit)


def add_flow(plant: Plant) -> Job:
    """Make a flow, and fill in both tabs of its dialog."""
    label, site = f"Annex {plant.random.randint(2, 99)}", plant.stage.code("plot")
    info = f"Opens in week {plant.random.randint(2, 50)}"

    def edit(nodes: list[Records], exactly: bool) -> None:
        env = [{"name": "SITE", "value": site, "type": "str"}]
        flow = {"id": "annex", "type": "tab", "label": label, "disabled": exactly}
        nodes.append(flow | {"info": info, "env": env})

    text = (
        f'Add an empty flow named "{label}", with the description "{info}" and the environment '
        f"variable SITE set to the string {site}. The flow must be disabled for now."
    )
    return plant.job(text, edit)


APP = Plant
JOBS = [delete_probes, total_delay, edit_function, add_rule, wire_node, add_flow]
