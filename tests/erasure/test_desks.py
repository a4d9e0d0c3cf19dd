"""Hand-written workspaces, erased from the page and by the command, and read back from the API."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml

from tests.erasure.roeder import approve, erase_people, open_request, press, store_ids
from tests.support import contents, files_holding
from tests.writers import Writer

DESKS = tomllib.loads(Path(__file__).with_name("desks.toml").read_text(encoding="utf-8"))
THEIRS = re.compile("«(.*?)»", re.DOTALL)
PARSERS = {"json": json.loads, "yaml": yaml.safe_load, "toml": tomllib.loads}


@dataclass
class Store:
    name: str
    memories: dict
    metadata: dict = field(default_factory=dict)
    theirs: bool = False


def plain(text):
    return re.sub("[«»]", "", text)


def words(text):
    return set(re.findall(r"[\w@.-]{4,}\w", text.lower()))


def steps_of(memory):
    return [memory] if isinstance(memory, str) else memory


def plant(workspace, desk):
    planted = {}
    for store in [Store(**fields) for fields in desk["stores"]]:
        metadata = {key: plain(value) for key, value in store.metadata.items()}
        store_id = workspace.create_store(plain(store.name), "", metadata)["id"]
        planted[store_id] = store
        writer = Writer(workspace, store_id, None)
        for path, memory in store.memories.items():
            for step in steps_of(memory):
                if isinstance(step, str):
                    writer.put(path.lstrip("!"), plain(step))
                elif "rename" in step:
                    writer.rename(path.lstrip("!"), step["rename"])
                else:
                    writer.delete(path.lstrip("!"))
    return planted


def traces(workspace, planted):
    left = []
    for store_id in store_ids(workspace):
        store = planted[store_id]
        details = str(workspace.store(store_id))
        left += [store.name] * store.theirs
        left += [each for each in THEIRS.findall(f"{store.name}{store.metadata}") if each in details]
        versions = [version for version in workspace.versions(store_id) if version["content"]]
        for path, memory in store.memories.items():
            history = "\n".join(
                version["content"] for version in versions if version["path"] == path.lstrip("!")
            )
            for text in [step for step in steps_of(memory) if isinstance(step, str)]:
                own = words(" ".join(THEIRS.findall(text))) - words(THEIRS.sub(" ", text))
                left += [path] * (path.startswith("!") and bool(history))
                left += sorted(own & words(history))
    return left


def harm(workspace, planted):
    """Bystanders' stores and lines that are gone. It raises an error if a file has stopped parsing."""
    lost = []
    for store_id, store in planted.items():
        if store.theirs:
            continue
        now = contents(workspace, store_id)
        for path, memory in store.memories.items():
            if path.startswith("!"):
                continue
            pieces = THEIRS.sub("\n", steps_of(memory)[-1]).splitlines()
            lost += [piece for piece in pieces if piece.strip(' ,"') not in now[path]]
            PARSERS.get(path.rpartition(".")[2], str)(now[path])
    return lost


def request_list(request):
    return f"reference,{','.join(request)}\nR-1,{','.join(request.values())}\n"


@pytest.mark.parametrize("name", DESKS)
def test_true_answers_on_the_page_erase_all_of_theirs_and_nothing_else(admin, workspace, name):
    desk = DESKS[name]
    planted = plant(workspace, desk)
    page = open_request(admin, **{f"{kind}s": value for kind, value in desk["request"].items()})
    assert len(page.context["questions"]) <= 6

    while questions := page.context["report"].open_questions:
        question = questions[0]
        for place in question.places:
            key = question.key if question.kind == "store" else place.finding.key
            page = press(admin, page, **{"yes" if is_theirs(page, planted, place) else "no": key})
    receipt = approve(admin, page).context["case"].receipt

    assert (receipt["status"], traces(workspace, planted), harm(workspace, planted)) == ("complete", [], [])
    assert files_holding(desk["request"]["email"]) == []


def is_theirs(page, planted, place):
    store = planted[place.store_id]
    if not place.version_id or store.theirs:
        return store.theirs
    versions = [version for memory in page.context["report"].memories for version in memory.versions]
    version = next(version for version in versions if version.id == place.version_id)
    if f"!{version.path}" in store.memories:
        return True
    found = version.content[place.finding.start : place.finding.end].strip()
    marked = THEIRS.findall(steps_of(store.memories[version.path])[-1])
    return bool(found) and any(found in each for each in marked)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("support", "name email phone id"),
        ("staff", "name email id"),
        ("namesakes", "email"),
        ("assistant", "email"),
        ("assistant", "id"),
    ],
)
def test_unasked_the_command_harms_nobody_and_claims_no_more_than_it_did(workspace, name, given):
    planted = plant(workspace, DESKS[name])
    request = {kind: DESKS[name]["request"][kind] for kind in given.split()}

    (receipt,) = erase_people("--delete-stores", listed=request_list(request))

    assert harm(workspace, planted) == []
    assert receipt["status"] == "incomplete" or traces(workspace, planted) == []


def test_no_flag_erases_the_colleague_whom_their_profile_names(workspace):
    planted = plant(workspace, DESKS["support"])
    erase_people("--delete-stores", "--possible", "erase", listed=request_list(DESKS["support"]["request"]))
    assert harm(workspace, planted) == traces(workspace, planted) == []


def test_no_flag_erases_a_namesakes_section_that_has_another_number(workspace):
    planted = plant(workspace, DESKS["namesakes"])
    erase_people("--delete-stores", "--possible", "erase", listed=request_list(DESKS["namesakes"]["request"]))
    assert "Router getauscht." not in harm(workspace, planted)


def test_a_receipt_says_when_no_name_was_looked_for(workspace):
    plant(workspace, DESKS["staff"])
    (receipt,) = erase_people("--possible", "leave", listed=request_list({"email": "nora@acme.example"}))
    assert "No name was given or found" in receipt["statement"]
