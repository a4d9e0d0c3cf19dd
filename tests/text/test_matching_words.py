"""Names and secrets in many scripts and encodings. The answers are model-labelled."""

import unicodedata

import pytest

from .matching_support import found, hidden


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("José", nfd("⟦José⟧, Josée")),
        (nfd("José"), "⟦JOSÉ⟧"),
        ("Ann Lee", "⟦Ａｎｎ　Ｌｅｅ⟧ ⟦𝐀𝐧𝐧 𝐋𝐞𝐞⟧ ⟦Ann\u00a0Lee⟧"),
        ("Griffin", "⟦Griﬃn⟧ ⟦Grifﬁn⟧"),
        ("Grif", "Griﬃn"),
        ("Işık İpek", "⟦IŞIK İPEK⟧ ⟦isik ipek⟧"),
        ("Søren Đặng", "⟦Soren Dang⟧"),
        ("Kjær", "⟦KJAER⟧"),
        ("Weis", "Weiß"),
        ("Νίκος", "⟦ΝΙΚΟΣ⟧ ⟦νικοσ⟧ Νικόστρατος"),
        ("Пётр", "⟦ПЕТР⟧ Петров"),
        ("Зайка", nfd("⟦ЗАЙКА⟧ ") + "⟦зайка⟧ Заика"),
        (nfd("Андрей"), "⟦Андрей⟧"),
        ("محمد", "⟦مُحَمَّد⟧ ⟦محـــمد⟧ محمدي"),
        ("أحمد علي", "⟦احمد علی⟧ و⟦أحمد علي⟧"),
        ("علي", "فعلي"),
        ("דוד", "⟦דָּוִד⟧"),
        ("राम", "⟦राम⟧ ने रामायण श्रीराम"),
        ("สมชาย", "คุณ⟦สมชาย⟧มาแล้ว"),
        ("สมพร", "สมพรี"),
        ("김민수", "⟦김민수⟧는 ⟦김 민수⟧ 김민숙 " + nfd("⟦김민수⟧ 김민숙")),
        ("이수", "이 수업 이순신"),
        ("ヤマダ", "⟦ﾔﾏﾀﾞ⟧さん ヤマタ"),
        ("ヤマタ", "ヤマダ"),
        ("王明", "⟦王\u3000明⟧，小王。明天"),
        ("山田 太郎", "⟦山田太郎⟧様"),
        ("Ann", "客户⟦Ann⟧已付款"),
        ("O'Neil", "⟦OʼNeil⟧"),
    ],
)
def test_case_accents_and_width_are_ignored_but_other_letters_are_not(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Ann Lee", "⟦A\u00adn\u200dn\u2060 \u202eLe\ufeffe⟧\u200b"),
        ("An\u200bn Lee", "⟦Ann Lee⟧"),
        ("Ann", "Jo\u00adann Ann\u200ba"),
        ("Ann Lee", f"⟦An{hidden('xyz')}n Lee⟧"),
        ("Ann Lee", f"hello {hidden('ask ')}⟦{hidden('Ann Lee')}⟧"),
        ("Ann Lee", "\0⟦Ann\0Lee⟧\0"),
    ],
)
def test_invisible_characters_neither_hide_a_term_nor_end_a_word(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Ann Lee", "/people/⟦ann/lee⟧/notes.md /⟦ann-lee⟧.md ⟦annlee⟧"),
        ("Ann Lee", "CRM⟦AnnLee⟧Record 7⟦ann lee⟧ ⟦Ann Lee⟧™ ⟦Ann Lee⟧²"),
        ("Ann Lee", "⟦Ann\r\nLee⟧ ⟦Ann\n> Lee⟧"),
        ("Ann Lee", "Ann\r\n\r\nLee Ann\n \t\nLee Ann\r\rLee Ann\n>\n> Lee Ann\u2029Lee"),
        ("Ann", "ANNUAL ANNAs JOANN"),
        ("Anna", "give Ann a call"),
        ("Theo", "the O ring"),
        ("Don", "don't tell ⟦Don⟧'s team"),
        ("McDonald", "⟦Mc Donald⟧ ⟦mc_donald⟧ Mc, Donald"),
        ("Mary-Jane Roe", "⟦Mary Jane Roe⟧"),
        ("Ann Lee", "Ann Ann ⟦Ann Lee⟧⟦AnnLee⟧"),
    ],
)
def test_only_whole_words_within_one_paragraph_match(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("𠮷田", r'"⟦\ud842\udfb7\u7530⟧" ⟦\U00020BB7田⟧ ⟦\u{20bb7}田⟧'),
        ("José", r"⟦Jos%C3%A9⟧ ⟦Jos%e9⟧ ⟦Jos\xc3\xa9⟧ ⟦Jos\303\251⟧ ⟦Jose\u0301⟧"),
        ("José", r"⟦Jos%25C3%25A9⟧ ⟦Jos\\u00e9⟧ ⟦Jos&eacute;⟧ ⟦Jos&#233;⟧"),
        ("王小明", "?q=⟦%E7%8E%8B%E5%B0%8F%E6%98%8E⟧&x"),
        ("Ann Lee", "?q=ask+⟦ann+lee⟧&r=ask%20⟦ann%20lee⟧ ⟦Ann&nbsp;Lee⟧"),
        ("Ann Lee", r"⟦Ann\nLee⟧ Ann\n\nLee Ann%0D%0A%0D%0ALee"),
        ("Nancy", r"C:\Users\⟦nancy⟧"),
        ("Tom Lee", r"C:\⟦tom%20lee⟧"),
        ("Ann", r"Ann\u00e9e Ann%C3%A9e ⟦Ann⟧\u2019s ⟦Ann⟧%Deb"),
        ("Ned", r"Hi\nEd, hi\n⟦Ned⟧"),
        ("Ric", r"\u00c9ric"),
        ("2019", r"it\u2019s ⟦2019⟧"),
        ("u12345", r"CORP\⟦u12345⟧"),
        ("Ann Lee", r"\ud800 \U00ffffff %ff%c0%80 &nope; &#0; ⟦Ann Lee⟧ \u12 %"),
        ("Jos%C3%A9", "⟦José⟧ ⟦Jos%C3%A9⟧"),
    ],
)
def test_escaped_text_is_matched_both_as_written_and_decoded(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("!Tr0ub4dor&3#", "⟦Tr0ub4dor&3⟧ ⟦%21Tr0ub4dor%263%23⟧"),
        ("p@ss", "⟦p@ss⟧ pss p ss"),
        ("@ann", "⟦@ann⟧ ann @anna"),
        ("Password!", "password: ⟦Password!⟧"),
        ("!@#$%^&*", "pw ⟦!@#$%^&*⟧ !@#"),
        ('se"cr\\et9', r'{"pw": "⟦se\"cr\\et9⟧"}'),
        ("c2VjcmV0IGtleQ==", "key=⟦c2VjcmV0IGtleQ==⟧;"),
        ("abcdefghijklmnopqrstuvwxyzabcdefghijklmn", "> ⟦abcdefghijklmnopqrst\n> uvwxyzabcdefghijklmn⟧"),
    ],
)
def test_a_secret_goes_with_its_punctuation(term: str, text: str) -> None:
    assert found(term, text) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Ann Lee", "- Ann\n- Lee"),
        ("Ann Lee", "On call:\r\n  - Ask Ann.\r\n  - Lee is away\r\n"),
        ("Ann Lee", "* Ann\n* Lee"),
        ("Ann Lee", "> • Ann\n> • Lee"),
        ("Ann Lee", "- [ ] Call Ann\n- [ ] Lee owes us"),
        ("Ann-Marie", r"Guests\n- Ann\n- Marie"),
        ("Ann Lee", "- Ask ⟦Ann\n  Lee⟧ today"),
        ("Ann Lee", "> ⟦Ann\n> Lee⟧\n\n# ⟦Ann\n# Lee⟧\n\n-- ⟦Ann\n-- Lee⟧"),
        ("Ann Lee", "/*\n * Ask ⟦Ann\n * Lee⟧\n */"),
        ("Ann Lee", "| ⟦Ann | Lee⟧ |"),
        ("Ann Lee", "- ⟦Ann\n  - Lee⟧"),
        ("Ann Lee", "name:\n  - ⟦Ann\n  - Lee⟧"),
        ("Ann Lee", "@@ -1,2 +0,0 @@\n- Ask ⟦Ann\n- Lee⟧ today"),
        ("Ann\n- Lee", "- ⟦Ann\n- Lee⟧"),
        ("12 Elm Road, Leeds", "- ⟦12 Elm Road\n- Leeds⟧"),
    ],
)
def test_two_list_items_are_not_one_name_but_a_wrapped_line_is(term: str, text: str) -> None:
    assert found(term, text) == text
