import json
import os
import stat
import tempfile
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from console.models import AuditEvent, Plan, Step
from console.sandbox import Fault
from console.transfer import upload as uploading
from tests.support import command, contents, submit, text_of, writes
from tests.transfer.archives import fill, upload, zipped


@pytest.fixture
def run(store, tmp_path):
    def run(data, *options, name="upload.zip"):
        (tmp_path / name).write_bytes(zipped(data) if isinstance(data, dict) else data)
        return command("import_store", store, tmp_path / name, *options)

    return run


def test_the_preview_sorts_files_into_four_kinds_and_writes_nothing(sandbox, editor, workspace, store):
    fill(workspace, store, {"/same.md": "same", "/differs.md": "old"})
    files = {"same.md": b"same", "differs.md": b"new", "fresh.md": b"", "latin.txt": b"caf\xe9"}

    preview = upload(editor, store, files)

    page = text_of(preview)
    assert "1 new 1 changed 1 unchanged 1 refused" in page
    assert "/latin.txt Held back Refused. It is not UTF-8 text." in page
    assert "/same.md" in text_of(editor.get(f"{preview.wsgi_request.path}unchanged/"))
    assert writes(sandbox) == []
    kept = [*Plan.objects.values("facts"), *Step.objects.values("reason"), *AuditEvent.objects.values()]
    assert ".md" not in str(kept) and "latin" not in str(kept)

    submit(editor, preview, do="apply")
    assert contents(workspace, store) == {"/same.md": "same", "/differs.md": "old", "/fresh.md": ""}


def test_overwriting_spares_a_memory_that_was_renamed_after_the_preview(editor, workspace, store):
    (memory,) = fill(workspace, store, {"/a.md": "old"})
    preview = upload(editor, store, {"a.md": b"new"}, overwrite="on")
    workspace.update_memory(store, memory["id"], path="/kept.md")
    assert "nothing was overwritten" in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/kept.md": "old"}


def test_overwriting_spares_a_memory_that_changed_after_the_preview(editor, workspace, store):
    _, raced = fill(workspace, store, {"/a.md": "old", "/b.md": "old"})
    preview = upload(editor, store, {"a.md": b"new", "b.md": b"new"}, overwrite="on")
    workspace.update_memory(store, raced["id"], content="the agent's")
    assert "1 done, 1 skipped" in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/a.md": "new", "/b.md": "the agent's"}


def test_a_folder_imports_as_people_saved_it(sandbox, workspace, store, tmp_path):
    saved = {
        "bom.md": b"\xef\xbb\xbfa\r\nb\r",
        "sub/nul.md": b"\n\0 ",
        "cafe\u0301.md": b"",
        "max.md": b"x" * 102_400,
    }
    for name, data in (saved | {".DS_Store": b"\xff", ".git/HEAD": b"ref", "sub/._nul.md": b"\xff"}).items():
        (file := tmp_path / "memories" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)

    assert command("import_store", store, tmp_path / "memories").code == 0
    assert writes(sandbox) == []
    assert command("import_store", store, tmp_path / "memories", "--apply").code == 0

    assert contents(workspace, store) == {
        "/bom.md": "\ufeffa\r\nb\r",
        "/sub/nul.md": "\n\0 ",
        "/caf\xe9.md": "",
        "/max.md": "x" * 102_400,
    }
    again = command("import_store", store, tmp_path / "memories", "--apply")
    assert again.code == 0 and "0 new, 0 changed, 4 unchanged, 0 refused, 3 skipped" in again.err


def test_links_pipes_and_names_that_are_not_utf8_in_a_folder_are_refused(workspace, store, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (tmp_path / "outside.md").write_text("private")
    (folder / "link.md").symlink_to(tmp_path / "outside.md")
    (folder / "loop").symlink_to(folder)
    (folder / os.fsdecode(b"caf\xe9.md")).write_text("x")
    os.mkfifo(folder / "pipe")
    ran = command("import_store", store, folder, "--apply")
    assert (ran.code, contents(workspace, store)) == (1, {})
    assert [ran.out.count(cause) for cause in ("a link", "not an ordinary file", "name is not UTF-8")] == [
        2,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("name", "entry", "options", "path"),
    [
        ("notes.zip", "notes/a.md", [], "/a.md"),
        ("notes (1).zip", "notes/memories/a.md", [], "/a.md"),
        ("other.zip", "notes/a.md", [], "/notes/a.md"),
        ("other.ZIP", "memories/user/a.md", [], "/user/a.md"),
        ("notes.zip", "notes/a.md", ["--keep-top-folder"], "/notes/a.md"),
        ("notes.zip", "notes\\sub\\a.md", ["--into", "imported/"], "/imported/sub/a.md"),
        ("other.zip", "./manifest.json", [], "/manifest.json"),
    ],
)
def test_a_folder_that_only_wraps_the_files_is_dropped(run, name, entry, options, path):
    assert run({entry: "{}"}, *options, name=name).out == f"pending  create  {path}\n"


def test_utf8_zip_names_without_the_flag_are_read(run):
    written = "cafe\u0301.md".encode()
    stand_in = "Q" * len(written)
    assert (
        run(zipped({stand_in: "x"}).replace(stand_in.encode(), written)).out
        == "pending  create  /caf\xe9.md\n"
    )


def test_each_file_that_cannot_be_a_memory_is_refused_by_name_and_the_rest_go_in(run, workspace, store):
    fill(workspace, store, {"/dir/kept.md": "kept", "/leaf": "kept"})
    link = zipfile.ZipInfo("link.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {"../up.md": "", "a\\..\\b.md": "", link: "good.md", "big.md": "x" * 102_401, "esc\x1b.md": ""}
    files |= {"\xe9.md": "1", "e\u0301.md": "2", "both": "", "both/in.md": "", "dir": "", "leaf/a.md": ""}
    ran = run(files | {"wide.md": "hi".encode("utf-16"), "good.md": "good"}, "--apply")

    refused = dict(line.split("  ")[2:] for line in ran.out.splitlines() if line.startswith("held"))
    causes = {
        "/../up.md": "“..”",
        "/a/../b.md": "“..”",
        "/link.md": "a link",
        "/big.md": "larger than",
        "/esc⟨U+001B⟩.md": "U+001B",
        "/\xe9.md": "Two files",
        "/both": "also has a folder",
        "/dir": "The store has a folder",
        "/leaf/a.md": "needs a folder",
        "/wide.md": "not UTF-8",
    }
    assert refused.keys() == causes.keys()
    assert all(cause in refused[path] for path, cause in causes.items())
    assert ran.code == 1
    assert sorted(contents(workspace, store)) == ["/both/in.md", "/dir/kept.md", "/good.md", "/leaf"]


def in_directory(data, offset, value):
    """The ZIP with one field of its first directory entry changed."""
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


ONE = zipped({"a.md": "some text"}, zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"just text", "not a ZIP"),
        (ONE[:-30], "damaged"),
        (ONE.replace(b"some", b"same"), "damaged"),
        (in_directory(ONE, 8, b"\1"), "encrypted"),
        (in_directory(ONE, 20, b"\0\0\1"), "damaged"),
        (in_directory(ONE, 24, b"\0\0\0\x40"), "256 MB"),
        (in_directory(zipped({"a.md": "x" * 10**6}), 24, b"\5\0\0\0"), "damaged"),
        (zipped({"a.md": "x"}, zipfile.ZIP_BZIP2), "Deflate"),
        (ONE + b"PK\x01\x02" * 60_001, "20,000 files"),
        (zipped({".DS_Store": "", "empty/": ""}), "no file to import"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_is_broken_or_past_the_limits_is_refused_whole(run, sandbox, data, cause):
    ran = run(data, "--apply")
    assert ran.code == 2 and cause in ran.err
    assert writes(sandbox) == []


def test_too_many_files_are_refused_before_any_is_read(editor, store, monkeypatch):
    monkeypatch.setattr(uploading, "MAX_FILES", 2)
    assert "Split it into parts" in text_of(upload(editor, store, dict.fromkeys("abc", b"x")))
    assert not Plan.objects.exists()


def test_without_room_for_all_new_files_none_is_created(run, editor, workspace, store, settings):
    settings.CONSOLE_STORE_CAPACITY = 2
    fill(workspace, store, {"/a.md": "old"})
    files = {"a.md": b"new", "b.md": b"", "c.md": b""}
    assert "has 2 new files and the store has room for 1" in text_of(upload(editor, store, files))
    assert run(files, "--overwrite", "--apply").code == 1
    assert contents(workspace, store) == {"/a.md": "new"}


def test_a_browser_sends_a_folders_paths_beside_its_files(editor, workspace, store):
    def post(*names):
        parts = [SimpleUploadedFile("file", text) for text in (b"1", b"2")]
        return editor.post(
            f"/stores/{store}/import/", {"folder": parts, "folder_names": json.dumps(names)}, follow=True
        )

    assert "did not arrive together" in text_of(post("top/a.md"))
    submit(editor, post("top/x/a.md", "top/y/a&amp;.md"), do="apply")
    assert contents(workspace, store) == {"/x/a.md": "1", "/y/a&amp;.md": "2"}


def test_a_large_upload_is_never_written_to_a_temporary_file(editor, store, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "does-not-exist"))
    data = zipped({f"{n}.md": "x" * 100_000 for n in range(30)}, zipfile.ZIP_STORED)
    assert "30 new" in text_of(upload(editor, store, {"big.zip": data}))


def test_cancelling_a_preview_removes_the_uploaded_text(editor, store):
    submit(editor, upload(editor, store, {"quillon.md": b"vantreese", "zorvath.md": b"\xff"}), do="cancel")
    assert list(Step.objects.values_list("path", "content")) == [(None, None)] * 2


def test_no_preview_is_made_against_a_store_that_could_not_be_read(sandbox, editor, store):
    sandbox.faults.append(Fault(path="memory_versions", status=500, times=None))
    assert "could not be read" in text_of(upload(editor, store, {"a.md": b"a"}))
    assert not Plan.objects.exists()


def test_viewers_and_archived_stores_are_refused(viewer, editor, workspace, store):
    assert upload(viewer, store, {"a.md": b"a"}).status_code == 403
    workspace.archive_store(store)
    assert "archived" in text_of(upload(editor, store, {"a.md": b"a"}))
    assert not Plan.objects.exists()
