import random
from itertools import chain

import pytest

from console.text.fingerprints import Index, Key, Subject
from console.text.fingerprints.windows import windows
from console.text.matching import for_erasure
from console.text.people import Person, Store, Version
from tests.customers.workspace import ListWorkspace

KEY = Key("made-up key")
HIDDEN = "".join(chr(0xE0000 + ord(char)) for char in "Ann Lee")
SPELLINGS = {
    "Ann Lee": [
        "ANN LEE's",
        "/ann/lee.md",
        "customerAnnLee2026",
        "Ａｎｎ Ｌｅｅ",
        "An\u200bn Lee",
        f"hi{HIDDEN}",
    ],
    "José Weiß": ["JOSE WEISS", "Jos\\u00e9 Wei\\u00df", "Jos%C3%A9%20Weiss", "Jos&eacute; Weiss"],
    "王小明": ["客户王小明已付款"],
    "محمد علي": ["ومحمد علي"],
    "ann@example.com": ["ann@example.com.md", "ann%40example.com", "<ANN@example.com>"],
    "+44 20 7946 0958": ["020 7946 0958", "0044 (0)20-7946-0958", "tel:+442079460958"],
    "DE89 3704 0044 0532 0130 00": ["DE89370400440532013000"],
    "10.0.1.15": ["10.0.1.15:8080"],
    "2001:db8::1": ["2001:0DB8:0:0:0:0:0:1", "2001:db8:0:0:0:0:0:1", "2001:0db8::0001", "[2001:db8::1]:80"],
    "!Tr0ub4dor&3#": ["pw=Tr0ub4dor&3"],
    "$%^&*~|": ["is $%^&*~| now"],
    "pass⟨U+200B⟩word": ["the pass\u200bword is"],
    "Name: Ann Lee": ["ann_lee"],
    "Ann Lee <ann@example.com>": ["ann@example.com", "Ann Lee"],
    "Password: admin": ["password: admin"],
}
NEAR_MISSES = [
    "Joann Leeds",
    "Ann\n\nLee",
    "\n- Ann\n- Lee",
    "mary.ann@example.com.au",
    "10.0.1.150",
    "100115",
    "920794609581",
    "password",
    "admin",
]


def version(content, path="/notes.md", store="store9"):
    return Version(content, store, "m", path, content, is_head=True)


def watching(*lines):
    subject = Subject()
    subject.add_terms(KEY, lines)
    return Index(KEY, {"case": Subject.unseal(KEY, subject.seal(KEY))})


@pytest.mark.parametrize(
    ("line", "text"), [(line, text) for line, texts in SPELLINGS.items() for text in texts]
)
def test_each_spelling_that_erasure_matches_is_noticed(line, text):
    assert for_erasure([line]).matches(text)
    assert watching(line).brought_back(version(f"Note: {text}\n")) == ["case"]


def test_it_agrees_with_erasure_on_texts_made_of_spellings_and_near_misses():
    rng = random.Random(4)
    pieces = [*NEAR_MISSES * 4, *(text for texts in SPELLINGS.values() for text in texts)]
    joints = ["", "", " ", "\n", "_", "x", "X", "1", "é", "王", ".", "%20", "\\n"]
    outcomes = set()
    for line in SPELLINGS:
        index = watching(line)
        matcher = for_erasure([line])
        for _ in range(120):
            chosen = [rng.choice(pieces), rng.choice([*SPELLINGS[line], *NEAR_MISSES]), rng.choice(pieces)]
            text = "".join(piece + rng.choice(joints) for piece in chosen)
            outcomes.add(matcher.matches(text))
            assert bool(index.brought_back(version(text))) == matcher.matches(text), (line, text)
    assert outcomes == {True, False}


def test_paths_and_each_store_detail_are_checked():
    index = watching("Ann Lee")
    assert index.brought_back(version("", "/people/ann-lee.md"))
    assert index.brought_back(Store("s", "Ann Lee"))
    assert index.brought_back(Store("s", "x", "For Ann Lee"))
    assert index.brought_back(Store("s", "x", "", {"owner": "ann lee"}))
    assert not index.brought_back(Store("s", "Ann", "Lee"))


def test_what_the_earlier_version_held_has_not_come_back():
    index = watching("Ann Lee", "ann@example.com")
    assert not index.brought_back(version("Ann Lee called twice"), version("Ann Lee called"))
    assert index.brought_back(version("Ann Lee, ann@example.com"), version("Ann Lee called"))


def test_another_key_or_a_changed_byte_opens_nothing():
    sealed = KEY.seal("text", "password")
    assert KEY.unseal(sealed, "password") == "text"
    assert KEY.unseal(sealed, "other") is None
    assert Key("other").unseal(sealed, "password") is None
    assert KEY.unseal(sealed[:-1] + bytes([sealed[-1] ^ 1]), "password") is None


def erased_person(*, namesake=False, answer=None):
    workspace = ListWorkspace()
    shared = workspace.add_store("Support desk")
    profile = "# Tobias Röder\nId: C-88231\nEmail: tobias@example.org\nPhone: +49 30 5550 1234\n"
    workspace.add_memory(
        shared, "/people/tobias-roeder.md", profile + "Address: Lindenstraße 12, 10969 Berlin\n"
    )
    workspace.add_memory(shared, "/log.md", "Tobias Röder called.\n")
    if namesake:
        workspace.add_memory(
            shared, "/people/other.md", "# Tobias Röder\nId: C-10442\nEmail: tr@example.net\n"
        )
    answers = {}
    person = Person(names=["Tobias Röder"], emails=["tobias@example.org"], ids=["C-88231"], salt="salt")
    report = workspace.erase(person, answer, answers)
    subject = Subject()
    subject.add_person(KEY, report.dossier, answers)
    return subject, workspace


def say_yes(report):
    return {question.key: True for question in report.open_questions}


@pytest.fixture(scope="module")
def person():
    return Index(KEY, {"case": erased_person()[0]})


@pytest.mark.parametrize(
    "text",
    [
        "Tobias Roeder called",
        "Röder, Tobias: wants a refund",
        "Call T. Röder",
        "Tobias M. Röder called",
        "Das ist Tobias Röders Paket",
        '{"first_name": "Tobias", "last_name": "Röder"}',
        "Write to TOBIAS@example.org",
        "Ring 030 55501234",
        "See c88231",
        "Ship to Lindenstr. 12, 10969 Berlin",
    ],
)
def test_a_person_is_noticed_by_any_form_of_their_name_or_a_lead(person, text):
    assert person.brought_back(version(text)) == ["case"]


@pytest.mark.parametrize(
    "text",
    [
        "Mr Röder called",
        "Anna Röder met Tobias Klein",
        "Tobias Röder (C-55555) is new",
        "It cost 88231 euros",
    ],
)
def test_half_a_name_or_someone_elses_is_no_alarm(person, text):
    assert person.brought_back(version(text)) == []


@pytest.mark.parametrize("answer", [None, say_yes])
def test_a_known_namesake_does_not_set_it_off(answer):
    subject, workspace = erased_person(namesake=True, answer=answer)
    index = Index(KEY, {"case": subject})
    theirs = workspace.head("memory2")
    rewritten = Version("v", theirs.store_id, theirs.memory_id, theirs.path, "# Tobias Röder\nMoved house.\n")
    assert not index.brought_back(rewritten, theirs)
    assert not index.brought_back(version(theirs.content))
    assert not index.brought_back(version("- Tobias Röder (C-10442) called"))
    assert index.brought_back(version("- Tobias Röder (C-88231) called"))


def test_what_is_recalled_erases_the_person_again_and_spares_the_namesake():
    subject, workspace = erased_person(namesake=True, answer=say_yes)
    back = workspace.add_memory(
        "store0", "/today.md", "Tobias Röder called.\n\nTobias Röder (C-10442) paid.\n"
    )
    texts = [each.content for each in workspace.versions()]
    recalled = subject.recall(Index(KEY, {"case": subject}, thorough=True).open(texts)["case"])
    assert recalled.dossier.person.identifiers() == [("name", "Tobias Röder")]
    workspace.erase(recalled.dossier.person, None, recalled.answers, recalled.dossier)
    assert workspace.head(back).content.count("Tobias Röder") == 1
    assert "Tobias Röder (C-10442) paid" in workspace.head(back).content
    assert "Tobias Röder" in workspace.head("memory2").content


def test_a_check_recalls_a_name_from_half_of_it():
    subject, _ = erased_person()
    opened = Index(KEY, {"case": subject}, thorough=True).open(["Mr Röder called"])["case"]
    assert subject.recall(opened).dossier.person.names == ["Tobias Röder"]


def test_the_key_alone_reveals_no_identifier():
    readable = KEY.unseal(erased_person(namesake=True, answer=say_yes)[0].seal(KEY)).lower()
    for text in ("tobias", "roeder", "roder", "88231", "example", "55501234", "linden", "people/"):
        assert text not in readable


def test_a_name_that_was_only_guessed_is_not_watched():
    def fingerprints(text):
        workspace = ListWorkspace()
        workspace.add_memory(workspace.add_store("Notes"), "/a.md", text)
        dossier = workspace.look(Person(emails=["zq@example.org"])).dossier
        subject = Subject()
        subject.add_person(KEY, dossier, {})
        return len(dossier.clues), {each.digest for each in subject.fingerprints}

    assert fingerprints("Ida Holm forwarded zq@example.org.") == (2, fingerprints("zq@example.org")[1])


@pytest.mark.parametrize("longest", [3, 8, 30])
def test_texts_read_after_one_another_give_what_each_gives_alone(longest):
    rng = random.Random(longest)
    pieces = [*chain(*SPELLINGS.values()), *NEAR_MISSES, *"abcdef--,\n7" * 10]
    lengths = dict.fromkeys(["LATIN", "DIGIT", "CJK", "ARABIC", "symbols", "exact"], (2, 3, longest))
    for _ in range(60):
        words = rng.choices(pieces, k=20)
        texts = []
        for _ in range(4):
            texts.append(" ".join(words))
            start = rng.randrange(len(words) + 1)
            words[start : start + rng.randrange(3)] = rng.choices(pieces, k=rng.randrange(3))
        assert windows(texts, lengths) == set().union(*(windows([text], lengths) for text in texts))
