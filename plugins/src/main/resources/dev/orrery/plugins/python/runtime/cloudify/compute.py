"""User data for new machines."""

from __future__ import annotations

import email
import os
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from typing import Iterable

from cloudify.exceptions import NonRecoverableError, refuse_unknown

# How a part begins, its type for cloud-init, and the file suffix by which
# cloudbase-init picks a shell. The first match counts.
_FORMATS = (
    ("#!", "x-shellscript", ".sh"),
    ("rem cmd", "x-shellscript", ".cmd"),
    ("#ps1", "x-shellscript", ".ps1"),
    ("#cloud-boothook", "cloud-boothook", ""),
    ("#cloud-config-archive", "cloud-config-archive", ""),
    ("#cloud-config", "cloud-config", ""),
    ("#include-once", "x-include-once-url", ""),
    ("#include", "x-include-url", ""),
    ("#part-handler", "part-handler", ""),
    ("#upstart-job", "upstart-job", ""),
)


def create_multi_mimetype_userdata(userdatas: Iterable[str]) -> str:
    """One MIME message. Its parts are numbered, as they run by file name."""
    whole = MIMEMultipart()
    parts = [part for text in userdatas for part in _parts(text)]
    for number, (part, suffix) in enumerate(parts):
        del part["Content-Disposition"]
        name = f"{number:03}{suffix}"
        part.add_header("Content-Disposition", "attachment", filename=name)
        whole.attach(part)
    return whole.as_string()


def _parts(text: str) -> list[tuple[Message, str]]:
    for start, subtype, suffix in _FORMATS:
        if text.startswith(start):
            return [(MIMEText(text, subtype), suffix)]
    message = email.message_from_string(text)
    if not message.is_multipart():
        starts = ", ".join(start for start, _, _ in _FORMATS)
        raise NonRecoverableError(
            f"user data must be multipart MIME, or begin with one of {starts}"
        )
    return [
        (part, os.path.splitext(part.get_filename(""))[1])
        for part in message.walk()
        if not part.is_multipart()
    ]


__getattr__ = refuse_unknown(__name__)
