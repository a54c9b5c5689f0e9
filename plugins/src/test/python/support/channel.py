"""The engine's end of the FIFOs that the runtime calls it through."""

import json
import os
import threading
import traceback
from typing import NamedTuple

# The engine sends a longer answer in a file.
LONGEST_PRINT = 1000


class Refused(Exception):
    """Raised by an engine to fail a call."""


class Ended(Exception):
    """Raised by an engine to answer as it does once the attempt has ended."""


class Download(NamedTuple):
    content: bytes
    path: str


class Channel:
    """Answers each action with the engine's method `on_<action>`."""

    def __init__(self, folder, engine):
        self.attempt = folder / "attempt"
        self.attempt.mkdir()
        self.url = f"fifo://{self.attempt}"
        self._engine = engine
        self._faults = []
        os.mkfifo(folder / "events")
        self._events = os.open(folder / "events", os.O_RDWR)
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        os.write(self._events, b"stop\n")
        self._thread.join()
        if self._faults:
            raise AssertionError("\n".join(self._faults))

    def _serve(self):
        with open(self._events) as events:
            for event in iter(events.readline, "stop\n"):
                _, attempt, call_id = event.split()
                call = f"{self.attempt.parent}/{attempt}/.{call_id}"
                line = self._answer(call)
                with open(os.open(call + ".wait", os.O_RDWR), "w") as fifo:
                    os.remove(call + ".wait")
                    fifo.write(line + "\n")

    def _answer(self, call):
        try:
            with open(call + ".request", "rb") as file:
                client, text, rest = file.read().split(b"\0")
            assert (client, rest) == (b"python", b"")
            request = json.loads(text)
            method = getattr(self._engine, "on_" + request.pop("action"))
            return _line(method(**request), call + ".reply")
        except Refused as refusal:
            return "fail " + _escaped(str(refusal).encode())
        except Ended:
            return ""
        except Exception:
            self._faults.append(traceback.format_exc())
            return "fail the test's engine is broken"


def _line(answer, reply_file):
    if isinstance(answer, Download):
        line, content = "save " + _escaped(answer.path.encode()), answer[0]
    else:
        is_raw = isinstance(answer, bytes)
        content = answer if is_raw else _compact(answer).encode()
        if len(content) <= LONGEST_PRINT:
            return "print " + _escaped(content)
        line = "file "
    with open(reply_file, "wb") as file:
        file.write(content)
    return line


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _escaped(text):
    return "".join(
        chr(byte) if 32 <= byte < 127 and byte != 92 else f"\\0{byte:03o}"
        for byte in text
    )
