"""Uploaded blueprints."""

from __future__ import annotations

import io
import os
from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, given
from cloudify_rest_client.responses import Resource


class Blueprint(Resource):
    pass


class BlueprintsClient(Collection[Blueprint]):
    """An upload has ended when its call returns, so none reports progress."""

    _kind = Blueprint

    def get(
        self, blueprint_id: str, _include: Sequence[str] | None = None
    ) -> Blueprint:
        return self._one("GET", blueprint_id, query={"_include": _include})

    def upload(
        self,
        path: str,
        entity_id: str,
        visibility: str = "tenant",
        progress_callback: object = None,
        skip_size_limit: bool = True,
        **options: Any,
    ) -> Blueprint:
        """Uploads the folder that holds this main file."""
        return self._one(
            "PUT",
            entity_id,
            **_folder_of(path, given(visibility=visibility, **options)),
        )

    def publish_archive(
        self,
        archive_location: str,
        blueprint_id: str,
        blueprint_filename: str | None = None,
        visibility: str = "tenant",
        progress_callback: object = None,
        **options: Any,
    ) -> Blueprint:
        fields = given(visibility=visibility, **options)
        upload = _archive_at(archive_location, blueprint_filename, fields)
        return self._one("PUT", blueprint_id, **upload)

    def validate(
        self,
        path: str,
        entity_id: str,
        blueprint_filename: str | None = None,
        visibility: str = "tenant",
        progress_callback: object = None,
        skip_size_limit: bool = True,
    ) -> None:
        is_main_file = path.endswith((".yaml", ".yml")) and "://" not in path
        upload = (
            _folder_of(path, {})
            if is_main_file
            else _archive_at(path, blueprint_filename, {})
        )
        self._send("PUT", "blueprints", entity_id, "validate", **upload)

    def download(
        self,
        blueprint_id: str,
        output_file: str | None = None,
        progress_callback: object = None,
    ) -> str:
        """Writes a tar.gz, never over another file, and gives its path."""
        archive = self._send("GET", "blueprints", blueprint_id, "archive")
        path = output_file or f"{blueprint_id}.tar.gz"
        with open(path, "xb") as file:
            file.write(archive)
        return path

    def delete(self, blueprint_id: str, force: bool = False) -> None:
        query = {"force": force}
        self._send("DELETE", "blueprints", blueprint_id, query=query)


def _upload(main: str | None, fields: Fields, archive: bytes | None) -> Fields:
    from urllib.parse import quote

    fields["application_file_name"] = quote(main or "blueprint.yaml")
    return {"body": fields, "archive": archive}


def _archive_at(location: str, main: str | None, fields: Fields) -> Fields:
    if "://" in location:
        fields["blueprint_archive_url"] = location
        return _upload(main, fields, None)
    with open(location, "rb") as file:
        return _upload(main, fields, file.read())


def _folder_of(main_file: str, fields: Fields) -> Fields:
    import tarfile

    folder, main = os.path.split(os.path.abspath(main_file))
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(folder, "blueprint")
    return _upload(main, fields, packed.getvalue())
