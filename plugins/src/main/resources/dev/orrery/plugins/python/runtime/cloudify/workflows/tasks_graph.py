"""Graphs of tasks, and how they are cut into the engine's phases."""

from __future__ import annotations

from collections import defaultdict
from typing import Iterator

from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import _session
from cloudify.workflows.tasks import (
    TASK_FAILED,
    TASK_PENDING,
    NOPLocalWorkflowTask,
    WorkflowTask,
)


class forkjoin:
    """Tasks that take one place in a sequence, and run in parallel."""

    def __init__(self, *tasks: WorkflowTask):
        self.tasks = tasks


class TaskSequence(_session.Offered):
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
        self._gate = WorkflowTask(name)
        self._after[self._gate] = None

    @property
    def _entry(self) -> WorkflowTask:
        return self._gate

    def add_task(self, task: WorkflowTask) -> None:
        self.graph.add_task(task)
        if task.containing_subgraph not in (None, self):
            raise RuntimeError(f"{task.name} is in another subgraph already")
        task.containing_subgraph = self
        self.tasks[task.id] = task
        task._entry._after[self._gate] = None
        self._after[task] = None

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


class TaskDependencyGraph(_session.Offered):
    """The tasks that have yet to succeed, and the order between them."""

    def __init__(self, workflow_context: object = None):
        self.ctx = workflow_context
        self._tasks: dict[WorkflowTask, None] = {}

    @property
    def tasks(self) -> list[WorkflowTask]:
        return list(self._tasks)

    def tasks_iter(self) -> Iterator[WorkflowTask]:
        return iter(self.tasks)

    def get_task(self, task_id: str) -> WorkflowTask | None:
        return next((task for task in self._tasks if task.id == task_id), None)

    def add_task(self, task: WorkflowTask) -> None:
        if not isinstance(task, WorkflowTask):
            raise TypeError(f"a graph holds tasks, not {task!r}")
        if not task.is_terminated and not task._started_in:
            self._tasks.update({task._entry: None, task: None})

    def remove_task(self, task: WorkflowTask) -> None:
        if isinstance(task, SubgraphTask):
            for member in [task._entry, *task.tasks.values()]:
                self.remove_task(member)
        self._tasks.pop(task, None)

    def add_dependency(
        self, src_task: WorkflowTask, dst_task: WorkflowTask
    ) -> None:
        """Makes `src_task` wait for `dst_task`."""
        for task in (src_task, dst_task):
            if task not in self._tasks and not task.is_terminated:
                raise RuntimeError(f"{task.name} is not in the graph")
        if src_task is not dst_task:
            src_task._entry._after[dst_task] = None

    def remove_dependency(
        self, src_task: WorkflowTask, dst_task: WorkflowTask
    ) -> None:
        src_task._entry._after.pop(dst_task, None)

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
                self._advance()
                failed = [task for task in self._tasks if _has_failed(task)]
                if failed:
                    _raise_or_reset(failed)
        finally:
            self._tasks.clear()

    def _await(self, task: WorkflowTask) -> None:
        while task in self._tasks:
            if not _has_failed(task):
                self._advance()
                continue
            del self._tasks[task]
            _raise_or_reset([task])
            self._tasks[task] = None

    def _catch_up(self) -> None:
        """Runs every task. Failures keep until someone asks."""
        while not all(task.is_terminated for task in self._tasks):
            self._advance()

    def _advance(self) -> None:
        """Runs, as one phase, all that needs no word from the script."""
        places = self._next_phase()
        if not places:
            return
        _session.sleep(max(task._pause for task in places))
        requests = [
            {
                **task._request(),
                "after": [places[it] for it in self._awaited_by(task)],
            }
            for task in places
        ]
        phase, results = _session.wait("run", tasks=requests)
        for task, result in zip(places, results):
            if task._step and result is not None:
                task._phase = phase
                self._settle(task, result.get("value"), result.get("error"))

    def _next_phase(self) -> dict[WorkflowTask, int]:
        places: dict[WorkflowTask, int] = {}
        for task in self._in_order():
            if task.is_terminated or task not in self._tasks:
                continue
            awaited = self._awaited_by(task)
            if not awaited and not task._step:
                self._settle(task, task._local() if task._local else None)
            elif (task._step or task.is_nop()) and all(
                it in places and not it.on_success for it in awaited
            ):
                places[task] = len(places)
        return places

    def _awaited_by(self, task: WorkflowTask) -> list[WorkflowTask]:
        return [earlier for earlier in task._after if earlier in self._tasks]

    def _in_order(self) -> list[WorkflowTask]:
        unmet: dict[WorkflowTask, int] = {}
        waiting: dict[WorkflowTask, list[WorkflowTask]] = defaultdict(list)
        for task in self._tasks:
            awaited = self._awaited_by(task)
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

    def _settle(
        self, task: WorkflowTask, result: object, error: str | None = None
    ) -> None:
        if task._settle(result, error):
            self.remove_task(task)
        outer = task.containing_subgraph
        while outer in self._tasks and task in self._tasks:
            if not outer or not _has_failed(task):
                return
            outer.failed_task = task
            if outer.on_failure and outer._settle(None, str(task.result)):
                self.remove_task(outer)
            else:
                outer._state = TASK_PENDING  # Its task stands for it.
            outer = outer.containing_subgraph


def _has_failed(task: WorkflowTask) -> bool:
    return task.get_state() == TASK_FAILED


def _raise_or_reset(failed: list[WorkflowTask]) -> None:
    errors = [str(task.result) for task in failed]
    _session.raise_unless_resumed(failed[0]._phase, errors)
    for task in failed:
        task._state, task.current_retries = TASK_PENDING, 0
