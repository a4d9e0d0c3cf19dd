import unicodedata

import pytest

from console.text.detectors import find_addresses


def addresses_in(text):
    return [text[hit.start : hit.end] for hit in find_addresses(text)]


@pytest.mark.parametrize(
    ("sentence", "address"),
    [
        ("Ships to {}", "14 Alder Row, Leeds LS6 2AB"),
        ("lives at {}.", "2201 Maple Ave Apt 4, Dayton, OH 45402"),
        ("Send it to {} by Friday.", "Flat 2, 7b St. Mary's Road, Newcastle upon Tyne, NE1 4ST, UK"),
        ("{}\nPhone: none", "350 W 42nd St.,\nNew York, NY 10036-1234"),
        ("Met at {}, Ana said.", "9 Birch Lane"),
        ("Parcel left at {}.", "31 Kestrel Close, Exeter"),
        ("Ana,1990-01-05,{},Leeds", "12 Main Street"),
        ("7,{},Leeds", "12 Main Street"),
        (r"Adresse:\n{}", "Lindenstraße 12"),
        ("{}", "Straße des 17. Juni 135, 10623 Berlin"),
        ("Office: {}", "1200 Broadway, Oakland, CA 94612"),
        ("{}", "88 King St W, Toronto, ON M5H 1A1"),
        ("{}", "4/18 Wattle Parade, Manly NSW 2095"),
        ("{}", "12 Oak Street, Springfield, Illinois 62704"),
        ("addr {} thanks", "14 alder row, leeds ls6 2ab"),
        ("{}", "14 ALDER ROW, LEEDS LS6 2AB"),
        ("**Address:** {}", "3 The Maltings, Ely"),
        ("Mail: {}", "PO Box 412, Helena, MT 59624"),
        ("Adresse: {}", "Lindenstraße 12, 10115 Berlin"),
        ("Sie wohnt in der {} und mag Tee.", "Hauptstr. 5a"),
        ("Lieferung an {}.", "Berliner Straße 7, 60311 Frankfurt am Main"),
        ("Kunde Jens Ott, {}", "Karl-Marx-Allee 90, 2. OG links, 10243 Berlin"),
        ("Termin: {}", "Am Alten Markt 3, 14467 Potsdam"),
        ("Anschrift: {}", "Im Winkel 4"),
        ("Neu: {}", "Hansaring 20\n50670 Köln"),
        ("{}", "Alte Gasse 2/14, 1070 Wien"),
        ("{}", "Postfach 10 12 34, 70011 Stuttgart"),
        ("adresse {}", "lindenstrasse 12, 10115 berlin"),
        ("{}", unicodedata.normalize("NFD", "Mühlenweg 8, 80331 München")),
        ("{} (ask next door)", "Rose Cottage, Mill End, Thaxted CM6 2LT"),
        ("Owner confirmed {} is right.", "92 Foxglove Way"),
        ("Das Paket liegt im {} bereit.", "Birkenweg 7"),
        ("{}", "Allika 46, Apt. 5"),
        ("Correct address is {}.", "Flat 3, 81 Cowley Road, Oxford"),
        ("Chez {}", "12 rue de la Paix, 75002 Paris"),
        ("{}", "Via Roma 15, 20121 Milano"),
        ("Parcel goes to {}.", "Koivukuja 4 B, 02130 Espoo"),
        ("She lives at {} with her parents.", "Rantatie 18"),
        ("Left at {}.", "Dob utca 31, Budapest"),
        ("Pick up from {}.", "Kertész u. 20"),
        ("Moved to {} in Rome.", "Vicolo del Cedro 9"),
        ("chez {}", "14 rue des lilas"),
        ("Address: {}", "Ερμού 45, 10563 Αθήνα"),
        ("He lives at {} now.", "Vinohradská 48"),
        ("Mail goes to {}.", "PSC 812, Box 2140, APO AE 09627"),
        ("Billing address: Ida Berg\n  {}", "Lootsi 8 Suite 12"),
        ("Ida Berg\n\n{}", "4410 Nørregade 41\n Apt. 2\n Odense\n\n Denmark 5000"),
        ("{}", "Keizersgracht 62, 1015 CS Amsterdam"),
        ("{}", "14\u00a0Alder Row, Leeds LS6\u00a02AB"),
    ],
)
def test_a_postal_address_is_found_whole(sentence, address):
    assert addresses_in(sentence.format(address)) == [address]


@pytest.mark.parametrize(
    "text",
    [
        "Step 14 Main loop, see line 45402",
        "## 3 Event Loop",
        "We polled 1,200 Main Street",
        "We have 2 Google Drive folders.",
        "It is 5 minutes down the road.",
        "Delivery is a 10 minute drive.",
        "Released March 12, 2024 Changes follow.",
        "Monitoring 2 hosts, String 3 is empty.",
        "Speicherplatz 20 GB, Parkplatz 12, Platz 3",
        "Der Weg 2 ist kürzer.",
        "Via GitHub 3 people wrote.",
        "Address: 0x7ffe1234",
        "IP address: 12 Hosts are down",
        "We looked at 3 Wall Street banks.",
        "In 2019 Abbey Road turned fifty.",
        "Kapitel 4, 10500 Wörter, ist fertig.",
        "Lieferweg 2 ist günstiger.",
        "Postfach 2 ist voll.",
        "The service lives on Port 8080.",
        "The backup is located at Volume 2, Frankfurt.",
        "Cypress 13 Suite 4 is flaky.",
        "Garantie 24 Monate ab Kauf.",
        "Anna u. 3 weitere kommen.",
    ],
)
def test_numbers_beside_words_are_not_addresses(text):
    assert addresses_in(text) == []
