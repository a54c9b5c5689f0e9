"""An engine that runs one operation of the instance web_1."""

import copy
import threading

from support.channel import Download, Refused
from support.runtime import RuntimeTest


def _subject(name, **properties):
    return {
        "node": {
            "id": name,
            "type": "Server",
            "type_hierarchy": ["Root", "Server"],
            "properties": properties,
        },
        "instance": {
            "id": name + "_1",
            "runtime_properties": {},
            "relationships": [],
        },
    }


class OperationEngine:
    def __init__(self):
        self.ctx = {
            **_subject("web", port=80),
            "deployment": {"id": "shop"},
            "operation": {"name": "lifecycle.create", "retry_number": 2},
            "execution_id": "e1",
            "bootstrap_context": {"cloudify_agent": {"user": "ops"}},
        }
        self.instance = self.ctx["instance"]
        self.instance["relationships"] = [
            {"type": "connected_to", "target": _subject("db", port=5432)}
        ]
        self.inputs = {}
        self.resources = {}
        # The runtime properties as of the last commit.
        self.committed = {}
        # What other operations store, each just before one of our commits.
        self.rivals = []
        self.changes = []
        self.written = threading.Event()
        self.calls = []
        self.results = []
        self.raised = []

    @property
    def properties(self):
        return self.instance["runtime_properties"]

    def store(self, values):
        self.committed = values
        self.instance["runtime_properties"] = copy.deepcopy(values)

    def on_inputs(self):
        return self.inputs

    def on_get(self, path):
        found = self._at(path)
        return len(found) if path[-1] == "relationships" else found

    def on_write(self, path, changes):
        if "too large" in repr(changes):
            raise Refused("it is too large")
        for change in changes:
            parent = self._at(path)
            *parents, key = change["keys"]
            for step in parents:
                parent = parent.setdefault(step, {})
            if "value" in change:
                parent[key] = copy.deepcopy(change["value"])
            else:
                del parent[key]
        self.changes += changes
        self.written.set()

    def on_commit(self):
        if self.rivals:
            self.committed = self.rivals.pop(0)
            return False
        self.committed = copy.deepcopy(self.properties)
        return True

    def on_reload(self, path):
        self.store(self.committed)
        return self._at(path)

    def on_call(self, path, arguments):
        self.calls.append((".".join(path), arguments))
        name = arguments.get("resource_path")
        if name is None:
            return None
        if name not in self.resources:
            raise Refused(f"the blueprint has no {name}")
        if path[0].startswith("download"):
            return Download(self.resources[name], arguments["target_path"])
        return self.resources[name]

    def on_result(self, value):
        self.results.append(value)

    def on_raise(self, kind, message, retry_after):
        self.raised.append((kind, message, retry_after))

    def _at(self, path):
        found = self.ctx
        for step in path:
            if isinstance(found, dict) and step not in found:
                raise Refused(f"this operation has no {step}")
            found = found[step]
        return found


class OperationTest(RuntimeTest):
    engine_type = OperationEngine

    def setUp(self):
        super().setUp()
        self.connect(self.engine_type())

    @property
    def ctx(self):
        return self.module("cloudify").ctx

    def run_script(self, text):
        return self.run_program("run_script.py", self.write("op.py", text))
