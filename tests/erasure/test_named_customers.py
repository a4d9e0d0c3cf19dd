"""Another customer who is only named in the person's own memory does not go with it unasked."""

import pytest

from tests.erasure.roeder import approve, erase_people, open_request, say
from tests.support import contents

PROFILE = "# Tobias Röder\nLikes tea.\n\n"


@pytest.mark.parametrize(
    "line",
    [
        "Tom Baker wants a refund for his kettle.",
        "Tom Baker rang about his kettle.",
        "Also: Ida Holm ordered two lamps.",
        "Another customer, Tom Baker, has the same fault.",
        "Kundin Ida Holm wartet noch.",
    ],
)
def test_the_memory_waits_for_an_answer(admin, workspace, store, line):
    workspace.create_memory(store, "/C-88231.md", PROFILE + line)
    assert erase_people()[0]["status"] == "incomplete"
    assert line in str(contents(workspace, store))

    page = say(admin, open_request(admin), extent=True)
    assert approve(admin, page).context["case"].receipt["status"] == "complete"
    assert contents(workspace, store) == {}


@pytest.mark.parametrize(
    "line",
    [
        "Tom Baker approved the refund.",
        "Tom Baker will ring him on Monday.",
        "Handled by Ida Holm.",
        "His daughter Ida Holm lives in York.",
        "Ida Röder ordered it for him.",
    ],
)
def test_a_colleague_or_a_relative_raises_no_question(workspace, store, line):
    workspace.create_memory(store, "/C-88231.md", PROFILE + line)
    assert erase_people()[0]["status"] == "complete"
    assert contents(workspace, store) == {}
