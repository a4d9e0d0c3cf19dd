import random

from console.text.similar import THRESHOLD, follow_leaders, jaccard, phrases

WORDS = [f"word{number}" for number in range(3000)]


def leaders(*texts):
    return [likeness.leader for likeness in follow_leaders(texts)]


def test_case_spacing_and_punctuation_do_not_matter():
    assert leaders(
        "Refunds take three days.", "- refunds  take\r\nTHREE days", "Refunds take five days."
    ) == [0, 0, 2]


def test_texts_without_words_are_like_nothing():
    assert leaders("", "---", "...", " ") == [0, 1, 2, 3]


def test_a_script_without_spaces_is_compared_by_character():
    text = "".join(map(chr, range(0x4E00, 0x4E60)))
    assert leaders(text, text[:50] + "あ" + text[51:], text[::-1]) == [0, 0, 2]


def test_a_chain_of_small_changes_does_not_join_its_ends():
    assert leaders(*(" ".join(WORDS[start : start + 100]) for start in (0, 8, 16))) == [0, 0, 2]


def test_every_planted_pair_is_found_and_every_share_is_exact():
    rng = random.Random(6)
    originals = [rng.choices(WORDS, k=rng.randint(40, 200)) for _ in range(300)]
    texts = [" ".join(words) for words in originals]
    texts += [" ".join(w if rng.random() > 0.03 else "other" for w in words) for words in originals]
    found = list(follow_leaders(texts))[300:]
    for number, likeness in enumerate(found):
        share = jaccard(phrases(texts[number]), phrases(texts[300 + number]))
        assert likeness == ((number, share) if share >= THRESHOLD else (300 + number, 1))
    assert 150 < sum(likeness.leader < 300 for likeness in found) < 300


def test_a_copy_is_found_among_many_texts_from_one_template():
    rng = random.Random(7)
    texts = [" ".join(WORDS[:80] + rng.choices(WORDS, k=20)) for _ in range(500)]
    assert leaders(*texts, texts[400] + " today") == [*range(500), 400]
