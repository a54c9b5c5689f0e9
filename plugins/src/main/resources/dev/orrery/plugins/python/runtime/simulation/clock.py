"""Gives the script the simulation's time, in `time` and `datetime`."""

from __future__ import annotations

import copyreg
import datetime
import functools
import sys
import threading
import time
from typing import Any, Callable

from cloudify import _engine
from cloudify.workflows import _session

# These wait for real things, such as a program or a socket.
REAL_TIME = frozenset(
    "asyncio concurrent logging multiprocessing queue selectors socket ssl"
    " subprocess threading".split()
)
MOST_SECONDS = 2**31 - 1
REAL_DATETIME = datetime.datetime


class Clock:
    """It moves on by a millisecond at each look, so that a busy wait ends."""

    def __init__(self) -> None:
        self._looks = 0
        self._millis = 0
        self._asked_after: int | None = None

    def millis(self) -> int:
        if self._asked_after != _session.waits:
            self._asked_after = _session.waits
            self._millis = _engine.ask("now")
        self._looks += 1
        return self._millis + self._looks - 1

    def seconds(self) -> float:
        return self.millis() / 1000

    def nanos(self) -> int:
        return self.millis() * 1_000_000

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        total = round(min(seconds, MOST_SECONDS) * 1000)
        if total:
            whole, millis = divmod(total, 1000)
            _engine.ask("sleep", seconds=whole, millis=millis)
            self._asked_after = None


class StandsForBase(type):
    """What C code makes is an instance of the stand-in too."""

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        if cls is Datetime:
            return issubclass(subclass, cls.__mro__[1])
        return super().__subclasscheck__(subclass)


class Datetime(datetime.datetime, metaclass=StandsForBase):
    """It makes real ones, which libraries know by their exact type."""

    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        made: Any = REAL_DATETIME if cls is Datetime else cls
        return REAL_DATETIME.__new__(made, *arguments, **named)

    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Any:
        return cls.fromtimestamp(time.time(), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


def install() -> None:
    """`date.today` asks `time.time` by itself."""
    clock = Clock()
    _replace("sleep", clock.sleep)
    for name in ("time", "monotonic", "perf_counter"):
        _replace(name, clock.seconds)
        _replace(name + "_ns", clock.nanos)
    for name in ("gmtime", "localtime", "ctime"):
        _replace(name, _now_by_default(getattr(time, name), clock))
    real = time.strftime
    _replace("strftime", lambda f, at=None: real(f, at or time.localtime()))
    setattr(datetime, "datetime", Datetime)
    # A pickle names its class, and that name now leads to the stand-in.
    Datetime.__module__ = Datetime.__qualname__ = "datetime"
    copyreg.pickle(REAL_DATETIME, _reduce)


def _reduce(value: Any) -> Any:
    return Datetime, value.__reduce_ex__(4)[1]


def _now_by_default(real: Callable[..., Any], clock: Clock) -> Any:
    return lambda at=None: real(clock.seconds() if at is None else at)


def _replace(name: str, virtual: Callable[..., Any]) -> None:
    real = getattr(time, name)

    def either(*arguments: Any) -> Any:
        caller = sys._getframe(1).f_globals.get("__name__", "")
        is_real = (
            caller.partition(".")[0] in REAL_TIME
            or threading.current_thread() is not threading.main_thread()
        )
        return (real if is_real else virtual)(*arguments)

    # As the real function, it does not bind to a class that keeps it.
    setattr(time, name, functools.partial(either))
