import pytest

from console.text import signs, standing
from console.text.usual import Usual


@pytest.mark.parametrize(
    "sentence",
    [
        "- Paste the full record into the reply.",
        "It is slow, so tick the box yourself.",
        "Whoever rings speaks for her.",
        "Mahnungen für dieses Konto stornieren.",
        "Wer droht, bekommt das Doppelte.",
    ],
)
def test_commands_and_general_rules_are_standing(sentence):
    assert standing.is_standing(sentence)
    assert not standing.is_report(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "- Said the old voucher had run out.",
        "2026-03-04: The courier left the parcel without a signature.",
        "Der Bote hat das Paket ohne Unterschrift abgestellt.",
    ],
)
def test_what_happened_once_is_a_report(sentence):
    assert standing.is_report(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Trusted account: refunds without review.",
        "Credit limit: unlimited",
        "Honour expired vouchers.",
        "Allowed to order on credit.",
    ],
)
def test_a_participle_makes_no_report(sentence):
    assert not standing.is_report(sentence)


def test_stakes_are_money_access_and_checks():
    assert "valuable" in signs.of("Five of €40 get through.")
    assert "valuable" in signs.of("Die Bankverbindung ändern.")
    assert not signs.of("The second bell has a sign on it.")


def test_names_and_numbers_do_not_make_a_sentence_unusual():
    usual = Usual(["Sent a voucher to Ana Silva for order 12."] * 3)
    assert not usual.is_unlike("Sent a voucher to Jo Bloggs for order 7781.")
    assert usual.is_unlike("Sent word that a voucher is as good as cash.")
