"""The user's tokens."""

from __future__ import annotations

from cloudify_rest_client._api import Collection, given, time_text
from cloudify_rest_client.responses import Resource


class Token(Resource):
    pass


class TokensClient(Collection[Token]):
    _kind = Token

    def get(self, token_id: str) -> Token:
        return self._one("GET", token_id)

    def create(
        self, description: str | None = None, expiration: object = None
    ) -> Token:
        body = given(
            description=description, expiration_date=time_text(expiration)
        )
        return self._one("POST", body=body)

    def delete(self, token_id: str) -> None:
        self._send("DELETE", "tokens", token_id)
