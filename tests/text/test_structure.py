import csv
import io
import json
import random
import tomllib

import pytest
import yaml

from console.text import structure
from console.text.matching import for_erasure, for_pieces
from console.text.structure import PartKind, front_matter, outline, parse_problem, rewrite

TERMS = for_erasure(["Ann Lee", "+1 202 555 0177", "ann@example.org", "bo@example.org"])


def erased(path, text, limit=100_000):
    return structure.erase(TERMS, text, limit, path=path)


def without(path, text, kind, word):
    parts = [p for p in outline(path, text).root.walk() if p.kind == kind and word in text[p.start : p.end]]
    innermost = [part for part in parts if not any(part in other.ancestors() for other in parts)]
    return rewrite(path, text, remove=innermost)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("/a.json", '{"phone": 2025550177, "n": 2}', '{"phone": "[erased]", "n": 2}'),
        ("/a.md", '{"phone": 2025550177}\n', '{"phone": "[erased]"}\n'),
        ("/a.json", '\ufeff{"a": "x\\nAnn Lee\\""}', '\ufeff{"a": "x\\n[erased]\\""}'),
        ("/a.json", '["Ann", "Lee"]', '["[erased]", "[erased]"]'),
        ("/a.json", '{"ann@example.org": 1, "bo@example.org": 2}', '{"[erased]": 1, "[erased] 2": 2}'),
        ("/a.jsonl", '{"p": 2025550177}\nbroken\n', '{"p": "[erased]"}\nbroken\n'),
        ("/a.md", 'x\n```json\n{\n"p": 2025550177}\n```\n', 'x\n```json\n{\n"p": "[erased]"}\n```\n'),
        ("/a.yaml", "owner: Ann Lee (buyer) # Ann Lee\n", 'owner: "[erased] (buyer)" # [erased]\n'),
        ("/a.yml", "a: ask Ann Lee\nb: [ask Ann Lee]\n", 'a: ask [erased]\nb: ["ask [erased]"]\n'),
        ("/a.yml", "a: |\n  Ann\n  Lee said\nb: 1\n", "a: |\n  [erased]\n  [erased] said\nb: 1\n"),
        ("/a.yml", "a: &ann_lee 1\nb: *ann_lee\n", "a: &x3 1\nb: *x3\n"),
        ("/a.md", "---\r\nname: Ann Lee\r\n---\r\nAnn Lee", '---\r\nname: "[erased]"\r\n---\r\n[erased]'),
        ("/a.csv", "first,last,age\nAnn,Lee,3\n", "first,last,age\n[erased],[erased],3\n"),
        ("/a.md", "| Ann | Lee | 3 |\n", "| [erased] | [erased] | 3 |\n"),
        ("/a.md", "**Ann** Lee called", "**[erased]** [erased] called"),
        ("/a.md", "Ann _Lee_ and **Ann Lee**", "[erased] _[erased]_ and **[erased]**"),
        ("/a.md", "[Ann](lee.md)", "[[erased]]([erased].md)"),
        ("/a.md", "see ann_lee and Ann\nLee", "see [erased] and [erased]"),
        ("/a.json", "{broken: Ann Lee", "{broken: [erased]"),
    ],
)
def test_what_is_left_keeps_its_form(path, before, after):
    assert erased(path, before) == after


def test_no_character_of_a_secret_is_kept_as_markup():
    secret = "p*ss*w|rd_(1)`x"
    assert structure.erase(for_erasure([secret]), f"key {secret} ok", 99, path="/a.md") == "key [erased] ok"


def test_a_full_memory_gets_a_shorter_marker_and_still_parses():
    assert erased("/a.json", '{"p":2025550177}', limit=15) == '{"p":"[x]"}'


def test_a_term_that_is_syntax_goes_all_the_same():
    matcher = for_pieces(["]]]"])
    assert not matcher.matches(structure.erase(matcher, "[[[1]]]", 100, path="/a.json"))


@pytest.mark.parametrize(
    ("path", "kind", "before", "after"),
    [
        ("/a.md", "section", "# T\n\n## Ann\nx\n### y\nz\n\n## Bo\nw\n", "# T\n\n## Bo\nw\n"),
        ("/a.md", "section", "## Ann\n```\n# no\n```\n## Bo\n", "## Bo\n"),
        ("/a.md", "section", "Ann\n---\nx\n\nBo\n---\ny\n", "Bo\n---\ny\n"),
        ("/a.md", "item", "- Ann\n  - x\n\n  more\n- Bo\n", "- Bo\n"),
        ("/a.md", "block", "a\n\nName: Ann\nAge: 3\n\nb\n", "a\n\nb\n"),
        ("/a.md", "row", "a | b\n--|--\nAnn | 1\nBo | 2\n", "a | b\n--|--\nBo | 2\n"),
        ("/a.csv", "row", 'a;b\r\nAnn;"x\r\ny"\r\nBo;2\r\n', "a;b\r\nBo;2\r\n"),
        ("/a.json", "record", '[{"n": "Bo"}, {"n": "Ann"}]', '[{"n": "Bo"}]'),
        ("/a.json", "record", '[\n {"n": "Ann"},\n {"n": "Ann"},\n 3\n]', "[\n 3\n]"),
        ("/a.json", "record", '{"all": [\n {"n": "Ann"}\n]}', '{"all": []}'),
        ("/a.jsonl", "record", '{"n": "Ann"}\n{"n": "Bo"}\n', '{"n": "Bo"}\n'),
        ("/a.yml", "record", "a:\n- n: Ann\n  x: 1 # c\n# Bo\n- n: Bo\n", "a:\n# Bo\n- n: Bo\n"),
        ("/a.yml", "record", "a:\n- n: Ann\nb: 1\n", "a: []\nb: 1\n"),
        ("/a.yml", "record", "- &p {n: Ann}\n- *p\n", '- &x2 {"[erased]": "[erased]"}\n- *x2\n'),
    ],
)
def test_a_part_goes_with_what_is_nested_in_it(path, kind, before, after):
    assert without(path, before, kind, "Ann") == after


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("/a.md", "a\nAnn Lee\nb\n", "a\nb\n"),
        ("/a.json", '{\n "a": 1,\n "b": "Ann Lee"\n}\n', '{\n "a": 1\n}\n'),
        ("/a.json", '{"a": 1, "b": "Ann Lee"}', '{"a": 1}'),
        ("/a.jsonl", '{"a": 1}\n{"a": 2, "b": "Ann Lee"}\n', '{"a": 1}\n'),
        ("/a.yml", "Ann Lee:\n  a: 1\nb: Ann Lee\n", '"[erased]":\n  a: 1\n'),
        ("/a.md", "|Ann Lee|b|\n|-|-|\n|Ann Lee|1|\n|c|2|\n", "|[erased]|b|\n|-|-|\n|c|2|\n"),
        ("/a.xml", '<a b="1">\nFrom <![CDATA[Ann Lee]]></a>', '<a b="1">\n</a>'),
        ("/a.toml", '["Ann Lee"]\n', ""),
        ("/a.toml", '[["Ann Lee"]]\n', ""),
        ("/a.md", '```toml\n["Ann Lee"]\n```\n', "```toml\n```\n"),
        ("/a.toml", '["Ann Lee", "Bo"]', '["Bo"]'),
    ],
)
def test_dropping_lines_keeps_the_form(path, before, after):
    assert structure.drop_lines(TERMS, before, path=path) == after


def test_erased_names_of_attributes_stay_distinct():
    before = '<a erased="1" Ann_Lee="2" ann-lee="3"/>'
    assert erased("/a.xml", before) == '<a erased="1" erased2="2" erased3="3"/>'


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("/a.json", '{"a":\n secret}', "This is not valid JSON: see line 2."),
        ("/a.jsonl", "{}\n\n{secret\n", "This is not valid JSON: see line 3."),
        ("/a.yaml", "a: 1\nb: *secret\n", "This is not valid YAML: see line 2."),
        ("/a.md", "---\na: [x] secret\n---\n", "The front matter is not valid YAML: see line 2."),
        ("/a.csv", "a,b\n1\n", "Row 2 does not have as many cells as the first row."),
        ("/a.json", "[" * 50_000, "This is not valid JSON: it is nested more than 100 deep."),
        ("/a.yml", "[" * 500, "This is not valid YAML: it is nested more than 100 deep."),
        ("/a.toml", 'a = "the "secret""\n', "This is not valid TOML."),
        ("/a.xml", "<a>x < secret</a>", "This is not valid XML."),
        ("/a.xml", "<a>secret & Co</a>", "This is not valid XML."),
        ("/a.xml", '<?xml version="1.0"?>\n<a b="c">x &amp; &#38; y<![CDATA[&]]></a>\n', None),
        ("/a.toml", "[a]\nb = 1\n", None),
        ("/a.md", "{anything", None),
        ("/a.yml", "a: !!python/object/apply:os.getcwd []", None),
    ],
    ids=range(14),
)
def test_a_parse_problem_says_where_and_quotes_nothing(path, text, problem):
    assert parse_problem(path, text) == problem


def test_front_matter_is_given_as_pairs_and_aliases_are_not_expanded():
    text = "---\nname: 'Ann'\ntags: &t [a, b]\nmore: [*t, *t]\n---\nBody\n"
    assert front_matter(text) == ([("name", "Ann"), ("tags", "a, b"), ("more", "[*t, *t]")], "Body\n")
    assert front_matter("---\nprose\n---\n") == ([], "---\nprose\n---\n")


WORDS = ["Ann Lee", "it's", 'a "b"', "ö😀", "x: y", "a\nb", "#", "\\", "ann@example.org", "- ", "[", "x" * 70]


def any_data(rng, depth=0):
    def words():
        return " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))

    kind = rng.choice([[2, 3], [0, 2, 3], [0, 0, 2, 3], [0]][depth])
    if kind == 2:
        return [any_data(rng, depth + 1) for _ in range(rng.randint(1, 3))]
    if kind == 3:
        return {words(): any_data(rng, depth + 1) for _ in range(rng.randint(1, 3))}
    return rng.choice([words(), words(), 2025550177, None])


def shape(data):
    if isinstance(data, dict):
        return {index: shape(value) for index, value in enumerate(data.values())}
    return [shape(item) for item in data] if isinstance(data, list) else "scalar"


def written(rng, data):
    yield (
        "/a.json",
        json.loads,
        json.dumps(data, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5),
    )
    flow = rng.choice([None, False, True])
    style = rng.choice([None, None, '"', "'", "|"])
    text = yaml.safe_dump(data, default_flow_style=flow, default_style=style, allow_unicode=True)
    yield "/a.yaml", yaml.safe_load, text


def test_any_data_keeps_its_shape_when_terms_are_erased():
    for seed in range(150):
        rng = random.Random(seed)
        for path, load, text in written(rng, any_data(rng)):
            result = erased(path, text)
            assert not TERMS.matches(result), seed
            assert shape(load(result)) == shape(load(text)), seed


def test_any_data_still_parses_without_any_of_its_entries():
    for seed in range(150):
        rng = random.Random(seed)
        for path, load, text in written(rng, any_data(rng)):
            top = outline(path, text).root.children[0]
            chosen = [entry for entry in top.children if rng.random() < 0.5]
            data = load(text)
            items = list(data.items()) if top.kind == PartKind.RECORD else data
            kept = [item for item, entry in zip(items, top.children, strict=True) if entry not in chosen]
            assert load(rewrite(path, text, remove=chosen)) == type(data)(kept), seed
            nested = [entry for entry in top.walk() if entry.is_entry and rng.random() < 0.3]
            assert isinstance(load(rewrite(path, text, remove=nested)), type(data)), seed


def test_any_csv_keeps_its_cells():
    for seed in range(50):
        rng = random.Random(seed)
        rows = [["a", "b", "c"], *(rng.choices([*WORDS, "Ann", "Lee"], k=3) for _ in range(4))]
        file = io.StringIO()
        csv.writer(file).writerows(rows)
        result = erased("/a.csv", file.getvalue())
        assert [len(row) for row in csv.reader(io.StringIO(result))] == [3] * 5, seed
        assert not TERMS.matches(result)


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("/a.xml", "<?author Ana Lind?>\n<a>b</a>", "Ana Lind", "<?author X?>\n<a>b</a>"),
        ("/a.xml", '<!DOCTYPE a SYSTEM "lind.dtd"><a/>', "lind", '<!DOCTYPE a SYSTEM "X.dtd"><a/>'),
        ("/a.toml", "born = 1979-05-27T07:32:00Z\n", "1979-05-27", 'born = "X"\n'),
        ("/a.toml", "born = 1979-05-27 07:32:00\n", "1979-05-27", 'born = "X"\n'),
        ("/a.toml", "home = [52.51627, 13.3]\n", "52.51627", 'home = ["X", 13.3]\n'),
        ("/a.toml", "[orders.48213]\n", "48213", '[orders."X"]\n'),
    ],
)
def test_a_span_is_replaced_wherever_it_lies_in_xml_or_toml(path, text, old, new):
    start = text.index(old)
    assert rewrite(path, text, replace=[(start, start + len(old))], marker="X") == new


def test_toml_keys_that_become_the_same_are_numbered():
    text = '"[erased]" = 0\nC-88231 = 1\n"Ann Lee" = 2\n[t.C-88231]\na = 3\n[t."Ann Lee"]\n[t.C-88231.b]\n'
    result = structure.erase(for_erasure(["C-88231", "Ann Lee"]), text, 1000, path="/a.toml")
    tables = {"[erased] 2": {"a": 3, "b": {}}, "[erased] 3": {}}
    assert tomllib.loads(result) == {"[erased]": 0, "[erased] 2": 1, "[erased] 3": 2, "t": tables}
