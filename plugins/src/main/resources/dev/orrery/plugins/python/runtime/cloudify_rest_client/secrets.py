"""Secrets."""

from __future__ import annotations

from typing import Any

from cloudify_rest_client._api import Collection, given
from cloudify_rest_client.responses import Resource


class Secret(Resource):
    pass


class SecretsClient(Collection[Secret]):
    _kind = Secret

    def get(self, key: str) -> Secret:
        return self._one("GET", key)

    def create(
        self,
        key: str,
        value: str,
        update_if_exists: bool = False,
        is_hidden_value: bool = False,
        visibility: str = "tenant",
        **options: Any,
    ) -> Secret:
        body = given(
            value=value,
            update_if_exists=update_if_exists,
            is_hidden_value=is_hidden_value,
            visibility=visibility,
            **options,
        )
        return self._one("PUT", key, body=body)

    def update(
        self,
        key: str,
        value: str | None = None,
        visibility: str | None = None,
        is_hidden_value: bool | None = None,
        **options: Any,
    ) -> Secret:
        body = given(
            value=value,
            visibility=visibility,
            is_hidden_value=is_hidden_value,
            **options,
        )
        return self._one("PATCH", key, body=body)

    patch = update

    def delete(self, key: str) -> None:
        self._send("DELETE", "secrets", key)
