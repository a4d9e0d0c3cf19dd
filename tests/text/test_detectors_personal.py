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
        ("email", '{{"to": "{}"}}', "zo\\u00eb@m\\u00fcller.de"),
        ("address", '{{"an": "Gr\\u00fc\\u00dfe, {}"}}', "Hauptstra\\u00dfe 5, 50667 K\\u00f6ln"),
        ("birth_date", '{{"notiz": "Geburtsdatum: {}"}}', "3. M\\u00e4rz 1984"),
        ("phone", '{{"to": "{}"}}', "\\u002B44 20 7946 0958"),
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
        ("id_document", "Passport number: {}", "C03005988"),
        ("id_document", "Her passport ({}) expires in May", "533380006"),
        ("id_document", "Driver's licence: {} (CA)", "F2550134"),
        ("id_document", "driving licence no. {}", "MORGA657054SM9IJ"),
        ("id_document", "NI number {}", "QQ 12 34 56 C"),
        ("id_document", "Ana, {}, starts on Monday", "JG 10 37 59 A"),
        ("id_document", "Steuer-ID {}", "86095742719"),
        ("id_document", "Die Steuernummer lautet {}.", "21/815/08150"),
        ("id_document", "Personalausweisnummer: {}", "L01X00T47"),
        ("id_document", "Fu\u0308hrerschein-Nr. {}", "B072RRE2I55"),
        ("id_document", "Sozialversicherungsnummer {}", "65 170839 J 003"),
        ("id_document", '"tax_id": "{}"', "12-3456789"),
        ("id_document", "- **NHS number:** {}", "943 476 5919"),
        ("id_document", "Bank account: {}", "4417002981"),
        ("id_document", "Sort code 20-00-00, account no. {}", "55779911"),
        ("id_document", "Versichert unter {}", "756.9217.0769.85"),
        ("iban", "Bank account: {}", "DE89 3704 0044 0532 0130 00"),
        ("birth_date", "Date of birth: {}", "1984-03-12"),
        ("birth_date", "Geburtstag: {}", "12.03.1984"),
        ("birth_date", "born {}", "March 12, 1984"),
        ("birth_date", "She was born in Leeds on the {}.", "12th of March 1984"),
        ("birth_date", "- **DOB** (DD/MM/YY): {}", "12/03/84"),
        ("birth_date", '"birthDate": "{}T00:00:00Z"', "1984-03-12"),
        ("birth_date", "Her birthday is on {}, so send a card", "12 March"),
        ("birth_date", "Er wurde am {} in Kiel geboren.", "12. März 1984"),
        ("birth_date", "Sie hat am {} Geburtstag.", "3.7."),
        ("birth_date", "Jens Ott, geb. am {}", "1.2.1990"),
        ("birth_date", "Jens Ott (*{})", "01.02.1990"),
        ("birth_date", "Remember Sam's birthday ({}).", "Aug 14"),
        ("birth_date", "Birth date on the policy is wrong, should be {}.", "02/03/1961"),
        ("address", "Ships to {}", "14 Alder Row, Leeds LS6 2AB"),
        ("health", "Ana called. {}. Prefers e-mail.", "She has type 2 diabetes and takes metformin"),
        ("health", "{}", "Allergies: nori, peanuts"),
        ("health", "{}", "Allergies: Norfloxacin"),
        ("health", "{}", "Tom has cancer, see https://example.com/a"),
        ("health", "{}.", "The tenant is on dialysis three days a week"),
        ("health", "{}.", "Asked if we deliver, as her asthma keeps her at home"),
        ("health", "{}.", "Die Kundin ist an Brustkrebs erkrankt"),
        ("health", "{}.", "Signed off for six weeks with a slipped disc"),
        ("health", "{}.", "His only diagnosis is lupus"),
        ("health", "{}", "Gabi sitzt im Rollstuhl"),
        ("health", "- {}\n- likes tea", "is pregnant, due in March"),
        ("health", "- {}", "**Allergies:** peanuts"),
        ("health", "| Ana | {} |", "Severe nut allergy"),
        ("health", "{}.", "Mr. Ott had a stroke last year"),
        ("health", "{}.", "Jens ist seit Montag krankgeschrieben"),
        ("health", "{}.", "Frau Ott leidet an Migra\u0308ne"),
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
        '{"pregnant": false}',
        "Allergies: nothing known",
        "See https://example.com/a?topic,asthma",
        "ssh deploy@build.example.org",
        "icon@2x.png and lodash@4.17.21 and getty@tty1.service",
        "Call on 2026-03-04 12:30",
        "<Buffer 01 02 03 04 05 06 07 08>",
        "the text at 1048576 is corrupt",
        "Call on 04.03.2026",
        "Revenue changed by +1 200 000 and +12.345678",
        "Bestellnummer 030 90182736",
        "The job was called at 1767225600",
        "We reached 1 250 300 last year",
        "The phone serial is 48291057",
        "Call 0900-1700",
        "Created: 1984-03-12",
        "The project was born on March 12, 2014",
        "Birthday party on 12 March",
        "date_of_birth: YYYY-MM-DD",
        "Passport expires 2031-04-30; passport 0.7.0; passport: 12/2031",
        "AWS account number 210987654321",
        "Bank account: 1250000 EUR",
        "The health check failed, so we ran a diagnosis.",
        "Load the diabetes dataset and fit it.",
        "The entrance is wheelchair accessible.",
        "He is allergic to meetings and is blind to the cost.",
        "Allergies: none",
        "She nearly had a heart attack when she saw the invoice.",
        "Asthma affects one in twelve adults.",
        "She edits a magazine on cancer care.",
        "He is deaf to feedback.",
        "If you are pregnant, ask a doctor before use.",
        "Her cat has diabetes.",
        "Her firm distributes hearing aids in Spain.",
        "He donated his bonus to the hospice.",
        "Smoking causes cancer.",
        "I think the printer has dementia.",
        "Der Tee ist auch für Diabetiker geeignet.",
        "The pharmacy has insulin in stock.",
        "Das Hotel ist für Gäste mit Rollstuhl geeignet.",
        "Sie forscht zu Parkinson an der Charité.",
        "Dr Shah is a cardiologist. His talk was about autism.",
        "Plug in the 64 GB Flash Drive first.",
        "Variante 2, 15400 Aufrufe, gewinnt.",
        "Our client sells insulin pumps.",
        "Herr Krebs ruft morgen zurück.",
        "There is a lot of anxiety about the move.",
        "The company's 10th birthday is on 4 September.",
        "Mobile traffic was 1 204 331 last month.",
        "Set the stroke width. The button is disabled.",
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


@pytest.mark.parametrize(
    "table",
    [
        "| Name | Joined | DOB | Passport no. |\n|---|---|---|---|\n"
        "| Ana | 2020-01-05 | 1984-03-12 | C03005988 |\n| Jo | 2021-06-07 | | |\n| Li | | 2 May 1990 | |\n",
        "name,joined,date_of_birth,passport\r\n"
        '"Silva, Ana",2020-01-05,1984-03-12,C03005988\r\nLi,2021-06-07,2 May 1990,\r\n',
    ],
)
def test_a_heading_labels_its_whole_column(table: str) -> None:
    assert found(table) == [
        ("birth_date", "1984-03-12"),
        ("id_document", "C03005988"),
        ("birth_date", "2 May 1990"),
    ]


def test_a_health_remark_does_not_hide_the_values_inside_it() -> None:
    assert [kind for kind, _ in found("Ana (ana@example.org) has asthma")] == ["health", "email"]
