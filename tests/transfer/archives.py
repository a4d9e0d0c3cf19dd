"""Making and reading the ZIPs that these tests pass around."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def history_in(files):
    return [json.loads(line) for line in files["versions.jsonl"].decode().splitlines()]


def upload(client, store, files, **fields):
    """Posts files by name, and follows to the preview."""
    parts = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(f"/stores/{store}/import/", {"files": parts, **fields}, follow=True)


def fill(workspace, store, memories):
    return [workspace.create_memory(store, path, text) for path, text in memories.items()]
