import pytest

from console.text.detectors import detect


def found(text: str) -> list[tuple[str, str]]:
    return [(hit.kind, text[hit.start : hit.end]) for hit in detect(text)]


@pytest.mark.parametrize(
    ("kind", "sentence", "value"),
    [
        ("email", "Write to {}.", "ana.silva+work@mail.example.co.uk"),
        ("email", "'{}'", "o'brien@example.ie"),
        ("email", "**{}**", "zoë@müller.de"),
        ("email", "連絡先は{}です", "taro@example.jp"),
        ("email", "/people/{}.md", "ana@example.org"),
        ("email", "Ask {}", "ion@posta.md"),
        ("email", '"Hello,\\n{}"', "ana@example.org"),
        ("email", "[mail](mailto:{})", "ana@example.org"),
        ("phone", "Ana, {}, prefers mornings", "+44 20 7946 0958"),
        ("phone", "Ana {} 2026", "+1 (415) 555-0132"),
        ("phone", "Ana {}", "+44 (0)20 7946 0958"),
        ("phone", "Ana {}", "0044 20 7946 0958"),
        ("phone", "Ana {}", "+33\u00a06\u00a012\u00a034\u00a056\u00a078"),
        ("phone", "/contacts/{}.md", "+14155550132"),
        ("phone", "Ana ({})", "415-555-0132 x12"),
        ("phone", "Ana {}.", "(415) 555-0132"),
        ("phone", "Ana {}.", "020 7946 0958"),
        ("phone", "Ana {}.", "06 12 34 56 78"),
        ("phone", "- **Phone:** {}", "2125551000"),
        ("phone", '"phone_number": "{}"', "612 345 678"),
        ("phone", "Call her back on {} today", "555-0132"),
        ("phone", "{} (mobile)", "612 345 678"),
        ("phone", "The landlord is at {} most days", "917 555 0143"),
        ("phone", "| Berlin | {} |", "030 90182736"),
        ("email", "Reply to {}(work)", "lee@example.org"),
        ("card", "Payment for the order: {}", "4111 1111 1111 1111"),
        ("card", "Paid with {}.", "4111 1111 1111 1111"),
        ("card", "{} 123", "5555-5555-5555-4444"),
        ("card", "{} 12/28", "3782 822463 10005"),
        ("card", "On file since 2024 {}", "4111 1111 1111 1111"),
        ("card", "/billing/card_{}.md", "4111111111111111"),
        ("card", "Her card is {}", "501800000009"),
        ("card", "{}", "４１１１１１１１１１１１１１１１"),
        ("iban", "Pay {} by Friday", "DE89 3704 0044 0532 0130 00"),
        ("iban", "Pay {} then stop", "BE68 5390 0754 7034"),
        ("iban", "iban={}.", "gb82west12345698765432"),
        ("ssn", "Ana, {}.", "536-90-4399"),
        ("ssn", "SSN: {}", "536904399"),
        ("ssn", "Her social security number is {}", "536 90 4399"),
        ("ip", "Signed in from {}.", "203.0.113.7"),
        ("ip", "http://{}:8080/", "10.0.0.5"),
        ("ip", "DNS is {}", "8.8.8.8"),
        ("ip", "From [{}]:443", "2001:db8::8a2e:370:7334"),
        ("ip", "From {}: denied", "2001:db8:85a3:0:0:8a2e:370:7334"),
    ],
)
def test_personal_data_is_found_exactly_and_as_one_kind(kind: str, sentence: str, value: str) -> None:
    assert found(sentence.format(value)) == [(kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "git@github.com:org/repo.git",
        "ssh deploy@build.example.org",
        "icon@2x.png and lodash@4.17.21 and getty@tty1.service",
        "Call on 2026-03-04 12:30",
        "<Buffer 01 02 03 04 05 06 07 08>",
        "the text at 1048576 is corrupt",
        "Call on 04.03.2026",
        "Revenue changed by +1 200 000 and +12.345678",
        "Order 415-555-0132",
        "Order number 4111111111111111",
        "Created at 1767225600000",
        "4111 1111 1111 1112",
        "0.4111111111111111",
        "https://example.org/status/4111111111111111",
        "550e8400-e29b-41d4-a716-446655440000",
        "DE89 3704 0044 0532 0130 01",
        "000-12-3456 and 536904399 and part 536-90-4399",
        "version 24.0.1.17, 1.2.3.4 and 1.3.6.1.4.1",
        "update V8 to 10.2.154.26",
        "127.0.0.1, 0.0.0.0, 255.255.255.0, 10.0.0.0/8, 999.1.1.1 and ::1",
        "std::vector, 2026:12:30 and 3c:22:fb:01:02:03",
    ],
)
def test_lookalikes_are_not_personal_data(text: str) -> None:
    assert found(text) == []


@pytest.mark.parametrize(
    "value", ["4111 1111 1111 1111", "+44 20 7946 0958", "415-555-0132", "ana@example.org", "203.0.113.7"]
)
@pytest.mark.parametrize("separator", [" ", ",", "\n"])
def test_neighbouring_values_are_each_found(value: str, separator: str) -> None:
    assert [text for _, text in found(separator.join([value] * 3))] == [value] * 3
