"""Tasks, and what their handlers may answer."""

from __future__ import annotations

import contextlib
import itertools
import json
from typing import TYPE_CHECKING, Any, Callable

from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import _session
from cloudify.workflows.api import ExecutionCancelled

if TYPE_CHECKING:
    from cloudify.workflows.tasks_graph import (
        SubgraphTask,
        TaskDependencyGraph,
    )

TASK_PENDING = "pending"
TASK_STARTED = "started"
# Scripts compare with the next three, but never run while a task is in one.
TASK_SENDING = "sending"
TASK_SENT = "sent"
TASK_RESCHEDULED = "rescheduled"
TASK_SUCCEEDED = "succeeded"
TASK_FAILED = "failed"
TERMINATED_STATES = [TASK_SUCCEEDED, TASK_FAILED]
INFINITE_TOTAL_RETRIES = -1


class HandlerResult:
    """What an `on_success` or `on_failure` handler wants done."""

    HANDLER_RETRY = "handler_retry"
    HANDLER_FAIL = "handler_fail"
    HANDLER_IGNORE = "handler_ignore"
    HANDLER_CONTINUE = "handler_continue"

    def __init__(
        self,
        action: str,
        ignore_total_retries: bool = False,
        retry_after: float | None = None,
    ):
        self.action = action
        self.ignore_total_retries = ignore_total_retries
        self.retry_after = retry_after
        # What takes the place of a subgraph that is retried.
        self.retried_task: WorkflowTask | None = None

    @classmethod
    def retry(
        cls,
        ignore_total_retries: bool = False,
        retry_after: float | None = None,
    ) -> HandlerResult:
        return cls(cls.HANDLER_RETRY, ignore_total_retries, retry_after)

    @classmethod
    def fail(cls) -> HandlerResult:
        return cls(cls.HANDLER_FAIL)

    @classmethod
    def ignore(cls) -> HandlerResult:
        return cls(cls.HANDLER_IGNORE)

    @classmethod
    def cont(cls) -> HandlerResult:
        return cls(cls.HANDLER_CONTINUE)


class WorkflowTask(_session.RefusesUnknown):
    """A step that the engine runs, a function that runs here, or a no-op.

    It is its own result, so `get` works on what any call returns.
    """

    is_subgraph = False
    _made = 0

    def __init__(
        self,
        name: str,
        step: dict[str, Any] | None = None,
        local: Callable[[], object] | None = None,
        mapping: dict[str, Any] | None = None,
    ):
        self._number = WorkflowTask._made = WorkflowTask._made + 1
        self.id = f"task-{self._number}"
        self.name = name
        self.on_success: Callable[[Any], HandlerResult] | None = None
        self.on_failure: Callable[[Any], HandlerResult] | None = None
        self.containing_subgraph: SubgraphTask | None = None
        self.current_retries = 0
        self.result: Any = None
        self.info: Any = None
        self.cloudify_context: dict[str, Any] = {}
        settings = {**_session.execution(), **(mapping or {})}
        self._retries = settings["max_retries"], settings["retry_interval"]
        self.total_retries, self.retry_interval = self._retries
        self._step = step
        self._local = local
        self._state = TASK_PENDING
        self._phase: int | None = None
        self._retry_delay = 0.0
        self._waits_for: dict[WorkflowTask, None] = {}
        self._started_in: TaskDependencyGraph | None = None

    def __hash__(self) -> int:
        """The same in every run, and so is the order of a set of tasks."""
        return self._number

    def __repr__(self) -> str:
        return f"<task {self.name}>"

    @property
    def async_result(self) -> WorkflowTask:
        return self

    @property
    def task(self) -> WorkflowTask:
        return self

    @property
    def is_terminated(self) -> bool:
        return self._state != TASK_PENDING

    def get_state(self) -> str:
        return self._state

    def is_nop(self) -> bool:
        return self._only_passes_order_on()

    def is_local(self) -> bool:
        return not self._step

    def is_remote(self) -> bool:
        return not self.is_local()

    def apply_async(self) -> WorkflowTask:
        """Starts the task, outside any graph."""
        from cloudify.workflows import ctx

        return ctx._start(self)

    def get(self) -> Any:
        """Waits for the task. Returns its result, or raises its failure."""
        if self._started_in:
            self._started_in._await(self)
        elif self._state == TASK_PENDING:
            raise NonRecoverableError(
                f"{self.name} has not run: in graph mode, add it to the graph"
                " and call execute()"
            )
        if isinstance(self.result, _session.TaskFailed):
            raise self.result
        return self.result

    @property
    def _first_task(self) -> WorkflowTask:
        """Holds this task's dependencies. A subgraph has a separate one."""
        return self

    def _only_passes_order_on(self) -> bool:
        return not (self._step or self._local or self.on_success)

    def _run_here(self) -> tuple[object, str | None]:
        """The result and the error of a task that the engine does not run."""
        return self._local() if self._local else None, None

    def _request(self) -> dict[str, Any]:
        """The task as the engine reads it."""
        if not self._step:
            return {"do": "nothing"}
        retried = not self.on_failure and self.total_retries != 0
        asked = self.total_retries, self.retry_interval
        if retried and not self.on_success and asked != self._retries:
            raise NonRecoverableError(
                f"{self.name} has its own total_retries or retry_interval,"
                " which need a handler; or set them in the blueprint"
            )
        return {**self._step, "retried": retried}

    def _complete(self, result: object, error: str | None = None) -> bool:
        """Notes how a run ended. True if what waits for it may go on."""
        failed = error is not None
        self._state = TASK_FAILED if failed else TASK_SUCCEEDED
        self.result = _session.TaskFailed(error) if failed else result
        handler = self.on_failure if failed else self.on_success
        if not handler:
            return not failed
        answer = self._call_handler(handler)
        if answer.action == answer.HANDLER_RETRY and self._retry(answer):
            return False
        if answer.action in (answer.HANDLER_RETRY, answer.HANDLER_FAIL):
            self._state = TASK_FAILED
            self.result = _session.TaskFailed(
                error or f"the on_success handler of {self.name} failed it"
            )
            return False
        return True

    def _call_handler(self, handler: Callable[[Any], object]) -> HandlerResult:
        answer = handler(self)
        if not isinstance(answer, HandlerResult):
            raise NonRecoverableError(
                f"a handler of {self.name} gave {answer!r}, not a"
                " HandlerResult"
            )
        return answer

    def _retry(self, answer: HandlerResult) -> bool:
        exhausted = 0 <= self.total_retries <= self.current_retries
        if exhausted and not answer.ignore_total_retries:
            return False
        self.current_retries += 1
        self._state = TASK_PENDING
        after = answer.retry_after
        self._retry_delay = self.retry_interval if after is None else after
        return True


class NOPLocalWorkflowTask(WorkflowTask):
    """Does nothing, but can be waited for."""

    def __init__(self, workflow_context: object = None):
        super().__init__("NOP")


class LocalWorkflowTask(WorkflowTask):
    """A user's function, which is retried as an operation is.

    Its outcome is journaled, so that a replay does not call it again.
    """

    _runs = itertools.count(1)

    def __init__(self, name: str, function: Callable[[], object]):
        super().__init__(name, local=function)
        self._result_is_missing = False

    def get(self) -> Any:
        super().get()
        if self._result_is_missing:
            self.result, _ = super()._run_here()
            self._result_is_missing = False
        return self.result

    def _run_here(self) -> tuple[object, str | None]:
        run = next(self._runs)
        phase, kept = _session.run_phase("local_task", number=run)
        if kept:
            self._phase, self.current_retries = phase, kept["retries"]
            self._result_is_missing = "value" not in kept
            return kept.get("value"), kept["error"]
        before = _session.waits, WorkflowTask._made
        result, error = self._call_with_retries()
        self._phase, self._result_is_missing = None, False
        # One that makes tasks or waits is a part of the script: it replays.
        if before == (_session.waits, WorkflowTask._made):
            self._keep(run, result, error)
        return result, error

    def _keep(self, run: int, result: object, error: str | None) -> None:
        outcome: dict[str, object]
        outcome = {"error": error, "retries": self.current_retries}
        with contextlib.suppress(TypeError, ValueError):
            if json.loads(json.dumps(result, allow_nan=False)) == result:
                outcome["value"] = result
        phase, kept = _session.run_phase(
            "local_task", number=run, outcome=outcome
        )
        self._phase = phase if kept else None

    def _call_with_retries(self) -> tuple[object, str | None]:
        while True:
            try:
                return super()._run_here()
            except ExecutionCancelled:
                raise
            except Exception as error:
                final = self.on_failure or isinstance(
                    error, NonRecoverableError
                )
                after = getattr(error, "retry_after", None)
                if final or not self._retry(HandlerResult.retry(False, after)):
                    return None, f"{self.name} failed: {error}"
                self._state = TASK_STARTED
                _session.sleep(self._retry_delay)
