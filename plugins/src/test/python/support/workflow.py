"""An engine that runs a workflow on a vm, two webs in it, and their db."""

import collections

from support.channel import Download, Refused
from support.runtime import RuntimeTest

CONTAINED_IN = "cloudify.relationships.contained_in"
CONNECTED_TO = "cloudify.relationships.connected_to"


def _operations(*names):
    return {name: {"inputs": {"port": 80}} for name in names}


def _relationship(kind, target):
    return {
        "type": kind,
        "type_hierarchy": ["cloudify.relationships.depends_on", kind],
        "target_id": target,
        "properties": {},
        "source_operations": _operations("link.establish"),
        "target_operations": _operations("link.accept"),
    }


def _node(name, host_id, *relationships):
    return {
        "id": name,
        "type": "Server",
        "type_hierarchy": ["Root", "Server"],
        "properties": {"name": name},
        "operations": _operations("life.run", "life.stop", "admin.stop"),
        "host_id": host_id,
        "relationships": list(relationships),
    }


def _instance(name):
    node, index = name.split("_")
    return {
        "id": name,
        "node_id": node,
        "index": int(index),
        "host_id": None if node == "db" else "vm_1",
        "scaling_groups": [],
        "links": [[0, "vm_1"], [1, "db_1"]] if node == "web" else [],
    }


NODES = [
    _node("vm", "vm"),
    _node("db", None),
    _node(
        "web",
        "vm",
        _relationship(CONTAINED_IN, "vm"),
        _relationship(CONNECTED_TO, "db"),
    ),
]


class WorkflowEngine:
    """An operation is known by its kwarg `name`, and returns that name."""

    def __init__(self):
        self.parameters = {}
        self.instances = ["vm_1", "db_1", "web_1", "web_2"]
        self.states = collections.defaultdict(lambda: "started")
        self.properties = {}
        # How many more times each operation or lifecycle call is to fail.
        self.failures = collections.Counter()
        # How many more failures a resume is to have run again.
        self.resumes = 0
        self.journaled_phases = 0
        self.cancelled = False
        # For each phase, its action and what was asked for.
        self.phases = []
        # For each phase of tasks, the operations that it ran.
        self.ran = []
        self.logged = []
        self.ending = None
        self._raised = 0
        self._modification = None

    @property
    def requests(self):
        """Every task that was asked for."""
        runs = (tasks for action, tasks in self.phases if action == "run")
        return [task for tasks in runs for task in tasks]

    def on_inputs(self):
        return self.parameters

    def on_execution(self):
        return {
            "execution_id": "e1",
            "workflow_id": "backup",
            "deployment_id": "shop",
            "blueprint_id": "shop-v1",
            "max_retries": 2,
            "retry_interval": 0,
            "replaying": self.journaled_phases > 0,
        }

    def on_topology(self):
        counts = collections.Counter(i.split("_")[0] for i in self.instances)
        return {
            "nodes": NODES,
            "instances": [_instance(name) for name in self.instances],
            "scaling_groups": {"tier": {"members": ["vm"], "properties": {}}},
            "counts": {**counts, "tier": 1},
        }

    def on_read(self, instance, what):
        return self.states[instance] if what == "state" else self.properties

    def on_run(self, tasks):
        if self.cancelled:
            return None
        self.ran.append([])
        results, done = [], set()
        for index, task in enumerate(tasks):
            assert all(earlier < index for earlier in task["after"])
            result = self._run(task) if done >= set(task["after"]) else None
            if result and "error" not in result:
                done.add(index)
            results.append(None if task["do"] == "nothing" else result)
        return self._phase("run", tasks, results)

    def _run(self, task):
        if task["do"] == "set_state":
            self.states[task["instance"]] = task["state"]
        name = task.get("kwargs", {}).get("name")
        if name:
            self.ran[-1].append(name)
        errors = self._errors(name)
        return {"error": errors[0]} if errors else {"value": name}

    def _errors(self, name):
        if self.failures[name] <= 0:
            return []
        self.failures[name] -= 1
        return [f"{name} failed"]

    def on_install(self, **request):
        return self._phase("install", request, self._errors("install"))

    def on_uninstall(self, **request):
        return self._phase("uninstall", request, self._errors("uninstall"))

    def on_start_modification(self, counts):
        wanted = [f"web_{n + 1}" for n in range(counts["web"]["instances"])]
        webs = [each for each in self.instances if each.startswith("web")]
        self._modification = {
            "added": [each for each in wanted if each not in webs],
            "removed": [each for each in webs if each not in wanted],
        }
        self.instances += self._modification["added"]
        return self._phase("start_modification", counts, self._modification)

    def on_finish(self, modification):
        for each in self._modification["removed"]:
            self.instances.remove(each)
        return self._phase("finish", modification, None)

    def on_rollback(self, modification):
        for each in self._modification["added"]:
            self.instances.remove(each)
        return self._phase("rollback", modification, None)

    def _phase(self, action, request, result):
        self.phases.append((action, request))
        return {
            "phase": len(self.phases) - 1,
            "result": result,
            "waits": len(self.phases),
            "replaying": len(self.phases) < self.journaled_phases,
        }

    def on_local_task(self, number, outcome=None):
        if outcome:
            return self._phase("local_task", number, outcome)
        waits = len(self.phases)
        return dict(phase=waits, result=None, waits=waits, replaying=False)

    def on_failed(self, phase):
        assert phase < len(self.phases)
        self._raised += 1
        self.resumes -= 1
        return None if self.resumes >= 0 else self._raised - 1

    def on_cancelled(self):
        return self.cancelled

    def on_log(self, level, message):
        self.logged.append((level, message))

    def on_resource(self, path, target=None):
        if path != "files/motd":
            raise Refused(f"the blueprint has no {path}")
        return Download(b"hello", target) if target else b"hello"

    def on_end(self, **ending):
        self.ending = ending


class WorkflowTest(RuntimeTest):
    def setUp(self):
        super().setUp()
        self.connect(WorkflowEngine())

    @property
    def ctx(self):
        return self.module("cloudify.workflows").ctx

    @property
    def web(self):
        return self.ctx.get_node_instance("web_1")

    def task(self, name):
        return self.web.execute_operation("life.run", kwargs={"name": name})


def ids(items):
    return [each.id for each in items]
