import json
import re
import shutil
import unicodedata
import zipfile
from contextlib import suppress
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from console.api import paths
from console.sandbox.errors import Refusal
from tests.support import command, contents
from tests.text.generated import seeded
from tests.transfer.archives import fill, unzipped, zipped

FORMAT_1 = Path(__file__).parent / "export-format-1.zip"
AWKWARD = {
    "/Notes/a.md": "\ufeffBOM\r\nand CRLF\r\n",
    "/notes/a.md": "NUL \0 inside",
    "/notes/A.md": "",
    "/NOTES": "a file named like a folder",
    "/con.txt": "a device",
    '/what? "a:b"\\c*. ': "forbidden on Windows",
    "/.git/config": "clutter, by its name",
    "/manifest.json": '{"kind": "memory-console-export"}',
    "/café/straße.md": "accents",
    "/café/STRASSE.md": "the same, case-folded",
    f"/{'é' * 300}/{'x' * 400}.md": "too long",
}

segments = st.sampled_from(
    ["a", "A", "a (2)", "nul", "a.", ".DS_Store", "._a", "memories", "long-paths", "ü" * 90]
)
segments |= st.text(
    st.characters(exclude_categories=["C", "Zl", "Zp"], exclude_characters="/"), min_size=1, max_size=6
)
any_path = st.lists(segments, min_size=1, max_size=3).map(
    lambda s: unicodedata.normalize("NFC", "/" + "/".join(s))
)
memories = st.dictionaries(
    any_path.filter(lambda p: not paths.problem(p)), st.text(max_size=30), min_size=1, max_size=7
)


def exported(workspace, wanted, folder):
    store = workspace.create_store("Source")["id"]
    for path, text in wanted.items():
        with suppress(Refusal):
            workspace.create_memory(store, path, text)
    assert command("export_store", store, folder / "export.zip", "--history").code == 0
    return contents(workspace, store), folder / "export.zip"


def imported(workspace, source):
    store = workspace.create_store("Copy")["id"]
    ran = command("import_store", store, source, "--apply")
    assert ran.code == 0, ran
    return contents(workspace, store)


@settings(seeded, max_examples=15)
@given(wanted=memories)
@example(wanted=AWKWARD)
def test_export_then_import_gives_identical_paths_and_bytes_under_portable_names(workspace, tmp_path, wanted):
    stored, file = exported(workspace, wanted, tmp_path)
    assert imported(workspace, file) == stored

    names = list(unzipped(file.read_bytes()))
    every = {part for name in names for part in (name, *(p[1:] for p in paths.ancestors(f"/{name}")))}
    assert len({unicodedata.normalize("NFD", name).casefold() for name in every}) == len(every)
    assert len(names) == len(stored) + 2
    for name in every:
        assert len(name.encode()) <= 150
        assert not re.search(r'[<>:"\\|?*]|[. ]$|/(con|nul)(\.|$)|/\.git$', name, re.IGNORECASE)


def test_an_export_still_imports_once_unpacked_or_zipped_again_on_a_mac(workspace, tmp_path):
    _, file = exported(workspace, AWKWARD, tmp_path)
    shutil.unpack_archive(file, tmp_path / "unpacked")
    assert imported(workspace, tmp_path / "unpacked") == AWKWARD

    files = {
        unicodedata.normalize("NFD", f"backup/{n}"): data for n, data in unzipped(file.read_bytes()).items()
    }
    file.write_bytes(zipped(files | {"__MACOSX/backup/._manifest.json": b"\xff"}))
    assert imported(workspace, file) == AWKWARD


def test_files_edited_added_or_removed_by_hand_are_taken_as_they_are_and_counted(workspace, store, tmp_path):
    _, file = exported(workspace, {"/q?/a.md": "old", "/b.md": "b", "/c.md": "c"}, tmp_path)
    shutil.unpack_archive(file, folder := tmp_path / "unpacked")
    (folder / "memories/q_/a.md").write_text("edited")
    (folder / "memories/q_/new.md").write_text("added")
    (folder / "memories/b.md").unlink()
    (folder / "stray.md").write_text("beside the manifest")

    ran = command("import_store", store, folder, "--apply")

    assert contents(workspace, store) == {"/q?/a.md": "edited", "/q?/new.md": "added", "/c.md": "c"}
    assert "1 edited, 1 added, 1 removed" in ran.err
    assert "/stray.md  Refused. It is outside the export's memories folder." in ran.out


def test_an_export_among_other_files_is_still_an_export(workspace, store, tmp_path):
    _, file = exported(workspace, {"/a?.md": "a"}, tmp_path)
    files = {f"old/2026/backup/{name}": data for name, data in unzipped(file.read_bytes()).items()}
    file.write_bytes(zipped(files | {"manifest.json": b"{}", "memories/b.md": b"b"}))
    ran = command("import_store", store, file, "--apply")
    assert contents(workspace, store) == {"/a?.md": "a"}
    assert (ran.code, ran.out.count("outside the export's memories folder")) == (1, 2)


def test_an_export_in_format_1_always_opens(workspace):
    assert imported(workspace, FORMAT_1) == AWKWARD


def test_a_newer_format_or_a_damaged_manifest_is_refused(workspace, store, tmp_path):
    fill(workspace, store, {"/kept.md": "kept"})
    files = unzipped(FORMAT_1.read_bytes())
    manifest = json.loads(files["manifest.json"])
    for changed, cause in (
        (json.dumps(manifest | {"format": 2}), "newer release"),
        (json.dumps(manifest | {"memories": [{"file": 1}]}), "damaged"),
        (files["manifest.json"][:200], "damaged"),
        (b"", "damaged"),
    ):
        (tmp_path / "a.zip").write_bytes(zipped(files | {"manifest.json": changed}, zipfile.ZIP_STORED))
        ran = command("import_store", store, tmp_path / "a.zip", "--apply")
        assert ran.code == 2 and cause in ran.err
    assert contents(workspace, store) == {"/kept.md": "kept"}
