import io
import json
import tracemalloc

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from console.models import Step
from console.plans.draft import Invalid
from console.sandbox import Fault
from console.transfer import services
from console.transfer.upload import Upload
from tests.forms import fields_of
from tests.support import SYSTEM, command, contents, submit, text_of
from tests.transfer.archives import fill, upload, zipped


def test_refused_and_failed_files_keep_their_names_and_retry_sends_the_failed(
    editor, sandbox, workspace, store
):
    preview = upload(editor, store, {"good.md": b"good", "latin.txt": b"caf\xe9"})
    sandbox.faults.append(Fault("POST", "/memories$", status=403))
    result = submit(editor, preview, do="apply")
    assert "/good.md Failed" in text_of(result)
    assert "/latin.txt Held back" in text_of(result)
    assert "Incomplete. 1 done, 1 held back" in text_of(submit(editor, result, do="retry"))
    assert contents(workspace, store) == {"/good.md": "good"}


def test_a_file_that_was_unchanged_at_the_preview_is_read_back_too(editor, workspace, store):
    (same,) = fill(workspace, store, {"/same.md": "same"})
    preview = upload(editor, store, {"same.md": b"same", "new.md": b"new"})
    workspace.delete_memory(store, same["id"])
    page = text_of(submit(editor, preview, do="apply"))
    assert "Incomplete." in page
    assert "/same.md It was deleted meanwhile." in page


def test_an_unticked_file_stays_out_and_the_import_is_complete(editor, workspace, store):
    preview = upload(editor, store, {"a.md": b"a", "b.md": b"b"})
    first = fields_of(preview)["ticked"][:1]
    assert "Finished. 1 done, 1 left out" in text_of(submit(editor, preview, do="apply", ticked=first))
    assert contents(workspace, store) == {"/a.md": "a"}
    assert not Step.objects.exclude(content=None, path=None).exists()


def test_clutter_is_skipped_by_name_and_a_folder_counts_once(editor, workspace, store):
    clutter = [
        ".obsidian/app.json",
        ".obsidian/b.json",
        ".trash/old.md",
        ".localized",
        "~$draft.md",
        ".git/HEAD",
    ]
    preview = upload(editor, store, {"vault.zip": zipped(dict.fromkeys(["note.md", *clutter], "x"))})
    page = text_of(preview)
    assert "5 skipped" in page
    for name in (".obsidian", ".trash", ".localized", "~$draft.md", ".git"):
        assert f"Skip {name} Left out" in page
    assert "Finished." in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/note.md": "x"}


def test_an_export_brings_back_memories_that_look_like_clutter_or_utf16(editor, workspace, store, tmp_path):
    memories = {"/.obsidian/a.md": "a", "/~$b.md": "h\0i\0"}
    fill(workspace, store, memories)
    assert command("export_store", store, tmp_path / "e.zip", "--history").code == 0
    target = workspace.create_store("Copy")["id"]
    preview = upload(editor, target, {"e.zip": (tmp_path / "e.zip").read_bytes()})
    assert "history is not imported. Each memory gets only its last text" in text_of(preview)
    submit(editor, preview, do="apply")
    assert contents(workspace, target) == memories


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("notes.md", "plain notes".encode("utf-16-le"), "UTF-16"),
        ("notes.md", "это не так уж плохо".encode("utf-16-be"), "UTF-16"),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
)
def test_a_file_that_is_not_utf8_text_is_refused_with_its_cause(editor, store, name, data, cause):
    page = text_of(upload(editor, store, {name: data}))
    assert "0 new" in page
    assert cause in page


@pytest.mark.parametrize("written", ["予定表.md".encode("cp932"), "café.md".encode("cp437")])
def test_a_zip_name_in_a_local_code_page_is_refused(editor, store, written):
    stand_in = "Q" * len(written)
    data = zipped({stand_in: "x"}).replace(stand_in.encode(), written)
    page = text_of(upload(editor, store, {"a.zip": data}))
    assert "0 new 0 changed 0 unchanged 1 refused" in page
    assert "Its name is not UTF-8" in page
    # In cp932 the second byte of 表 is a backslash.
    assert Step.objects.get().path.count("/") <= 1


def test_the_folder_picker_names_what_it_left_behind(editor, store):
    parts = [SimpleUploadedFile("file", data) for data in (b"a", b"")]
    names = json.dumps(["top/a.md", "top/.git"])
    page = editor.post(f"/stores/{store}/import/", {"folder": parts, "folder_names": names}, follow=True)
    assert "Skip top/.git Left out" in text_of(page)


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("filling", ["[]," * 3_000_000, " " * 30_000_000], ids=["values", "bytes"])
def test_a_huge_manifest_is_refused_before_it_is_parsed(filling):
    data = zipped({"manifest.json": f'{{"kind": "memory-console-export", "memories": [{filling}[]]}}'})

    def add():
        with pytest.raises(Invalid, match="larger than any"):
            Upload().add_file("a.zip", io.BytesIO(data))

    assert peak_megabytes(add) < 70


def test_the_files_are_never_all_in_memory(store):
    data = zipped({f"{number}.md": "😀" + "x" * 100_000 for number in range(400)})
    files = Upload()
    files.add_file("a.zip", io.BytesIO(data))
    assert peak_megabytes(lambda: services.plan_import(store, files, overwrite=False).propose(by=SYSTEM)) < 60
