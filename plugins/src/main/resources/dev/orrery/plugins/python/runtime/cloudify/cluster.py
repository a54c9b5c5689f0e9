"""The REST client of programs that an operation starts.

The Ansible plugin's cloudify_runtime_property is one. It imports this module,
and then looks for a manager's address in its environment. Orrery has none to
give, so the address is a name that no host can have.
"""

from __future__ import annotations

import os
from typing import Any

from cloudify import _rest
from cloudify.exceptions import refuse_unknown
from cloudify_rest_client.client import Client, CloudifyClient

THIS_ENGINE = "orrery.invalid"

os.environ.setdefault("REST_HOST", THIS_ENGINE)
os.environ.setdefault("REST_PORT", "443")
os.environ.setdefault("LOCAL_REST_CERT_FILE", os.devnull)


class CloudifyClusterClient(CloudifyClient):
    """Reaches the operation's own engine as get_rest_client() does."""

    def __init__(self, host: str | list[str] = THIS_ENGINE, **options: Any):
        first = host if isinstance(host, str) else host[0]
        if first == THIS_ENGINE:
            Client.__init__(self, _rest.exchange)
        else:
            super().__init__(first, **options)


__getattr__ = refuse_unknown(__name__)
