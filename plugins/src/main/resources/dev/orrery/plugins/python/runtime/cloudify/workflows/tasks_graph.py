"""Graphs of tasks, and how they are cut into the engine's phases."""

from __future__ import annotations

import functools
from collections import defaultdict
from typing import Any, Callable, Iterator

from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import _session
from cloudify.workflows.tasks import TASK_FAILED, TASK_PENDING, TASK_STARTED
from cloudify.workflows.tasks import HandlerResult, NOPLocalWorkflowTask
from cloudify.workflows.tasks import TASK_SUCCEEDED, WorkflowTask

_LIFECYCLES = ("install", "uninstall")


def make_or_get_graph(make: Callable[..., Any]) -> Callable[..., Any]:
    """Always makes it: a replay gives the same graph, so none is stored."""

    @functools.wraps(make)
    def made(*args: object, name: object = None, **kwargs: object) -> Any:
        return make(*args, **kwargs)

    return made


class forkjoin:
    """Tasks that take one place in a sequence, and run in parallel."""

    def __init__(self, *tasks: WorkflowTask):
        self.tasks = tasks


class TaskSequence(_session.RefusesUnknown):
    """Adds tasks to a graph, each after the one before."""

    def __init__(self, graph: TaskDependencyGraph | SubgraphTask):
        self.graph = graph
        self._last: tuple[WorkflowTask, ...] = ()

    def add(self, *tasks: WorkflowTask | forkjoin) -> None:
        for item in tasks:
            group = item.tasks if isinstance(item, forkjoin) else (item,)
            if len(group) > 1 and len(self._last) > 1:
                self.add(NOPLocalWorkflowTask())  # N + M edges, not N x M.
            for task in group:
                self.graph.add_task(task)
                for earlier in self._last:
                    self.graph.add_dependency(task, earlier)
            self._last = group or self._last


class SubgraphTask(WorkflowTask):
    """Tasks that wait, and are waited for, as one."""

    is_subgraph = True

    def __init__(self, graph: TaskDependencyGraph, name: str):
        super().__init__(name)
        self.graph = graph
        self.tasks: dict[str, WorkflowTask] = {}
        self.failed_task: WorkflowTask | None = None
        self.total_retries = 0
        self._successor: WorkflowTask | None = None
        self._start_task = WorkflowTask(name)
        self._waits_for[self._start_task] = None

    @property
    def _first_task(self) -> WorkflowTask:
        return self._start_task

    def is_nop(self) -> bool:
        return all(task.is_nop() for task in self.tasks.values())

    def set_state(self, state: str) -> None:
        """Lets the handler of an inner subgraph pass a failure on."""
        if state != TASK_FAILED:
            raise NonRecoverableError(f"a script cannot make a task {state}")
        self._state = state

    def _retry(self, answer: HandlerResult) -> bool:
        successor = answer.retried_task
        if not super()._retry(answer):
            if successor:
                self.graph.remove_task(successor)
            return False
        if not successor:
            raise NonRecoverableError(
                f"a handler asks to retry the subgraph {self.name}, and sets"
                " no retried_task to take its place"
            )
        successor.current_retries = self.current_retries
        successor.total_retries = self.total_retries
        successor.retry_interval = self.retry_interval
        successor._first_task._retry_delay = answer.retry_after or 0
        self._successor = successor
        return True

    def _members(self) -> Iterator[WorkflowTask]:
        """Itself, and all that is in it."""
        yield from (self._start_task, self)
        for task in self.tasks.values():
            if isinstance(task, SubgraphTask):
                yield from task._members()
            else:
                yield task

    def add_task(self, task: WorkflowTask) -> None:
        self.graph.add_task(task)
        if task.containing_subgraph not in (None, self):
            raise RuntimeError(f"{task.name} is in another subgraph already")
        task.containing_subgraph = self
        self.tasks[task.id] = task
        task._first_task._waits_for[self._start_task] = None
        self._waits_for[task] = None

    def remove_task(self, task: WorkflowTask) -> None:
        self.graph.remove_task(task)

    def add_dependency(
        self, src_task: WorkflowTask, dst_task: WorkflowTask
    ) -> None:
        self.graph.add_dependency(src_task, dst_task)

    def sequence(self) -> TaskSequence:
        return TaskSequence(self)

    def subgraph(self, name: str) -> SubgraphTask:
        inner = SubgraphTask(self.graph, name)
        self.add_task(inner)
        return inner


class TaskDependencyGraph(_session.RefusesUnknown):
    """The tasks that have yet to succeed, and the order between them."""

    def __init__(self, workflow_context: object = None):
        self.ctx = workflow_context
        self._tasks: dict[WorkflowTask, None] = {}
        # Scripts drain this after a failure. Each result is handled by then.
        self._finished_tasks: dict[WorkflowTask, object] = {}

    @property
    def tasks(self) -> list[WorkflowTask]:
        return list(self._tasks)

    @property
    def _dependents(self) -> dict[WorkflowTask, set[WorkflowTask]]:
        """For each task, those that wait for it. Plugins read this."""
        waiting = defaultdict(set)
        for task in self._tasks:
            for earlier in self._blockers(task):
                waiting[earlier].add(task)
        return waiting

    def tasks_iter(self) -> Iterator[WorkflowTask]:
        return iter(self.tasks)

    def get_task(self, task_id: str) -> WorkflowTask | None:
        return next((task for task in self._tasks if task.id == task_id), None)

    def add_task(self, task: WorkflowTask) -> None:
        if not isinstance(task, WorkflowTask):
            raise TypeError(f"a graph holds tasks, not {task!r}")
        if not task.is_terminated and not task._started_in:
            self._tasks.update({task._first_task: None, task: None})

    def remove_task(self, task: WorkflowTask) -> None:
        whole = task._members() if isinstance(task, SubgraphTask) else [task]
        for member in whole:
            self._tasks.pop(member, None)

    def add_dependency(
        self, src_task: WorkflowTask, dst_task: WorkflowTask
    ) -> None:
        """Makes `src_task` wait for `dst_task`."""
        for task in (src_task, dst_task):
            if task not in self._tasks and not task.is_terminated:
                raise RuntimeError(f"{task.name} is not in the graph")
        if src_task is not dst_task:
            src_task._first_task._waits_for[dst_task] = None

    def remove_dependency(
        self, src_task: WorkflowTask, dst_task: WorkflowTask
    ) -> None:
        src_task._first_task._waits_for.pop(dst_task, None)

    def sequence(self) -> TaskSequence:
        return TaskSequence(self)

    def subgraph(self, name: str) -> SubgraphTask:
        made = SubgraphTask(self, name)
        self.add_task(made)
        return made

    def execute(self) -> None:
        """Runs every task. The graph is then empty, even after a failure."""
        try:
            while self._tasks:
                self._run_next_phase()
                failed = [task for task in self._tasks if _has_failed(task)]
                if failed:
                    _raise_or_reset(failed)
        finally:
            self._tasks.clear()

    def _await(self, task: WorkflowTask) -> None:
        while task in self._tasks:
            if not _has_failed(task):
                self._run_next_phase()
                continue
            del self._tasks[task]
            _raise_or_reset([task])
            self._tasks[task] = None

    def _run_pending(self) -> None:
        """Runs every task. A failure is raised only by a later get()."""
        while not all(task.is_terminated for task in self._tasks):
            self._run_next_phase()

    def _run_next_phase(self) -> None:
        """Runs all tasks that wait for no handler and no local task."""
        indexes = self._next_phase()
        if not indexes:
            return
        _session.sleep(max(task._retry_delay for task in indexes))
        requests = [
            {
                **task._request(),
                "after": [indexes[it] for it in self._blockers(task)],
            }
            for task in indexes
        ]
        phase, results = _session.run_phase("run", tasks=requests)
        for task, result in zip(indexes, results):
            if task._step and result is not None:
                task._phase = phase
                self._complete(task, result.get("value"), result.get("error"))

    def _next_phase(self) -> dict[WorkflowTask, int]:
        indexes: dict[WorkflowTask, int] = {}
        moving: set[str] = set()  # The instances whose state will change.
        for task in self._topological_order():
            if task.get_state() == TASK_SUCCEEDED:  # It has run elsewhere.
                self.remove_task(task)
            if task.is_terminated or task not in self._tasks:
                continue
            awaited = self._blockers(task)
            if not awaited and not task._step:
                self._run_here(task)
            elif (task._step or task._only_passes_order_on()) and all(
                it in indexes and not it.on_success for it in awaited
            ):
                step = task._step or {"do": "nothing"}
                # A lifecycle's steps depend on the state when a phase begins.
                if step["do"] in _LIFECYCLES and step["instance"] in moving:
                    continue
                if step["do"] in (*_LIFECYCLES, "set_state"):
                    moving.add(step["instance"])
                indexes[task] = len(indexes)
        return indexes

    def _run_here(self, task: WorkflowTask) -> None:
        """Runs a task that needs no engine, with its retries."""
        while task in self._tasks and not task.is_terminated:
            _session.sleep(task._retry_delay)
            # It may wait itself, and that wait must not run it again.
            task._state = TASK_STARTED
            self._complete(task, *task._run_here())

    def _blockers(self, task: WorkflowTask) -> list[WorkflowTask]:
        return [each for each in task._waits_for if each in self._tasks]

    def _topological_order(self) -> list[WorkflowTask]:
        unmet: dict[WorkflowTask, int] = {}
        waiting: dict[WorkflowTask, list[WorkflowTask]] = defaultdict(list)
        for task in self._tasks:
            awaited = self._blockers(task)
            unmet[task] = len(awaited)
            for earlier in awaited:
                waiting[earlier].append(task)
        order = [task for task, count in unmet.items() if not count]
        for task in order:
            for later in waiting[task]:
                unmet[later] -= 1
                if not unmet[later]:
                    order.append(later)
        stuck = [task.name for task, count in unmet.items() if count]
        if stuck:
            raise NonRecoverableError(
                "the graph has a cycle, which holds back "
                + ", ".join(stuck[:5])
            )
        return order

    def _complete(
        self, task: WorkflowTask, result: object, error: str | None = None
    ) -> None:
        if task._complete(result, error):
            self.remove_task(task)
        elif isinstance(task, SubgraphTask) and task._successor:
            self._replace(task, task._successor)
        outer = task.containing_subgraph
        while outer and outer in self._tasks and task in self._tasks:
            if not _has_failed(task):
                return
            outer.failed_task = task
            if outer.on_failure:
                self._ask_handler(outer, str(task.result))
            if outer in self._tasks:
                outer._state = TASK_PENDING  # Only its task is reported.
            outer = outer.containing_subgraph

    def _ask_handler(self, failed: SubgraphTask, error: str) -> None:
        """Takes the subgraph out, if its handler ignores or retries it."""
        members = [task for task in failed._members() if task in self._tasks]
        ignored = failed._complete(None, error)
        outer = failed.containing_subgraph
        if failed._successor:
            self._replace(failed, failed._successor)
        elif ignored and not (outer and _has_failed(outer)):
            self.remove_task(failed)
        else:
            # Handlers often empty it, and a resume needs what has not run.
            self._tasks.update(dict.fromkeys(members))

    def _replace(self, old: SubgraphTask, new: WorkflowTask) -> None:
        self.remove_task(old)
        outer = old.containing_subgraph
        (outer or self).add_task(new)
        for task in self._tasks:
            if old in task._waits_for:
                task._waits_for[new] = None


def _has_failed(task: WorkflowTask) -> bool:
    return task.get_state() == TASK_FAILED


def _raise_or_reset(failed: list[WorkflowTask]) -> None:
    errors = [str(task.result) for task in failed]
    _session.raise_unless_resumed(failed[0]._phase, errors)
    for task in failed:
        task._state, task.current_retries = TASK_PENDING, 0
