"""Small workspaces written by hand, as support, sales and coaching agents keep them.

What stands between « and » is the requester's. So is all of a store marked `theirs`, and all of a memory whose
path starts with `!`. Everything else is a bystander's, and must stay.
"""

from dataclasses import dataclass, field


@dataclass
class Store:
    """A memory is a text, or a list of steps: a text, `("rename", path)`, or None to delete it."""

    name: str
    memories: dict
    metadata: dict = field(default_factory=dict)
    description: str = ""
    theirs: bool = False


@dataclass
class Desk:
    request: dict
    stores: list


SUPPORT = Desk(
    {"name": "Priya Raman", "email": "priya.raman@fastmail.example", "phone": "07700 900412", "id": "CU-20418"},
    [
        Store(
            "cust-20418",
            {
                "/profile.md": "# Customer profile\n\n**Name:** Priya Raman\n**Email:** priya.raman@fastmail.example\n"
                "**Work email:** praman@northgate.example\n**Mobile:** +44 7700 900412\n"
                "**Delivery address:** 7 Juniper Close, Reading RG4 8QT\n\n"
                "Husband Arjun Raman (arjun.r@mailbox.example) sometimes calls on her behalf.\n"
                "Handled by Colin Webb (colin@helpdesk.example).\n",
                "/history.md": "- 2026-03-02 boiler fault, ticket TCK-88120\n- Uses a wheelchair\n",
            },
            {"customer": "CU-20418", "tier": "gold"},
            theirs=True,
        ),
        Store(
            "cust-20419",
            {
                "/profile.md": "# Customer profile\n\n**Name:** Arjun Raman\n**Email:** arjun.r@mailbox.example\n"
                "**Delivery address:** 7 Juniper Close, Reading RG4 8QT\n\n"
                "Emergency contact: «Priya Raman», «07700 900412»\nAllergic to latex.\n",
            },
            {"customer": "CU-20419", "tier": "basic"},
        ),
        Store(
            "Helpdesk shared",
            {
                "/MEMORY.md": "# Index\n- [Escalations](escalations.md) - open ones\n"
                "«- [Boiler saga](cases/boiler-saga.md) - third engineer visit, threatens ombudsman»\n"
                "- [Refund policy](policy.md)\n",
                "!/cases/boiler-saga.md": "---\ncustomer: Priya Raman\nstatus: open\n---\n"
                "Three visits. She is on dialysis and needs heating.\n",
                "/policy.md": "Refunds over 200 need Colin Webb (colin@helpdesk.example).\n",
                "/escalations.md": "# Escalations\n\n| Ticket | Customer | Issue | Owner |\n|---|---|---|---|\n"
                "| TCK-88119 | Owen Pryce | late parcel | Colin |\n"
                "«| TCK-88120 | Raman, Priya | vulnerable, no hot water | Colin |»\n"
                "| TCK-88125 | Arjun Raman | double billing | Mei |\n",
                "/handover.md": [
                    "## Tuesday\n«- Priya Raman: rang in tears, promised goodwill voucher»\n"
                    "«  - mother died recently»\n- Owen Pryce: wants a callback\n",
                    "## Wednesday\n- Owen Pryce: done\n- Merged duplicate tickets for Owen Pryce and «Priya Raman»\n",
                ],
                "/callbacks.json": '{\n  "queue": [\n    {"name": "Owen Pryce", "phone": "07700 900555", "why": "parcel"},\n'
                '«    {"name": "P. Raman", "phone": "+447700900412", "why": "compensation"},»\n'
                '    {"name": "Mei Tan", "phone": "07700 900777", "why": "rota"}\n  ]\n}\n',
                "/bounces.md": "Mail to «praman@northgate.example» bounced on Friday.\n",
                "!/scratch.md": ["# Priya Raman\nBankruptcy hearing in May.\n", None],
                "!/people/priya-raman.md": ["Prefers mornings; hearing aid.\n", ("rename", "/archive/0042.md")],
                "/calls.jsonl": '{"caller": "07700 900555", "note": "parcel again"}\n'
                '«{"caller": "07700 900412", "customer_id": "CU-20418", "note": "asked about arrears"}»\n',
            },
            {"created_by": "colin@helpdesk.example"},
        ),
    ],
)

SALES = Desk(
    {"name": "Mark Price", "email": "mark.price@halden.example", "phone": "", "id": ""},
    [
        Store(
            "Account: Halden Logistics",
            {
                "/account.md": "# Halden Logistics\n\nRenewal in June, 140 seats.\n\n## Contacts\n\n"
                "«### Mark Price\n- Head of procurement\n- mark.price@halden.example, direct line (415) 555-0134\n"
                "- Golfer, going through a divorce»\n\n### Dana Okafor\n- CFO\n- dana.okafor@halden.example\n\n"
                "## Pricing\nWe mark price changes in red. The list price is 40 a seat.\n",
                "/meetings/2026-04-02.md": "# Call with Halden\n\nAttendees: Dana Okafor, «Mark Price», Sam (us)\n\n"
                "- Dana wants SSO before signing\n- Price is the main objection\n- Mark the deal as at risk\n\n"
                "Next: send the quote to «(415) 555-0134» by text.\n",
            },
            {"primary_contact": "«mark.price@halden.example»", "crm": "ACC-3310"},
        ),
        Store(
            "Pipeline",
            {
                "/leads.csv": "name,company,email,stage,notes\nDana Okafor,Halden,dana.okafor@halden.example,won,signs\n"
                "«Mark Price,Halden,mark.price@halden.example,won,dislikes cold calls»\n"
                "Mark Price,Tessel Bio,mprice@tessel.example,new,met at expo\n",
                "/contacts.yaml": "contacts:\n  - name: Dana Okafor\n    role: CFO\n"
                "«  - name: Mark Price\n    email: mark.price@halden.example\n    birthday: 1971-08-09»\n"
                "  - name: Lee Marks\n    role: buyer\n",
                "/by-email.json": '{\n«  "mark.price@halden.example": {"score": 81, "persona": "haggler"},»\n'
                '  "dana.okafor@halden.example": {"score": 64, "persona": "analyst"}\n}\n',
                "/trading.md": "# Mark Price vs Index Price\n\nThe exchange liquidates on the mark price.\n",
                "/intro.md": "# Tessel Bio\n\nReferred by «mark.price@halden.example». They need 30 seats by autumn.\n",
            },
        ),
    ],
)

COACHING = Desk(
    {"name": "Jürgen Weiß", "email": "j.weiss@posteo.example", "phone": "0171 3920045", "id": "K-7731"},
    [
        Store(
            "Coaching Juergen Weiss",
            {
                "/stammdaten.md": "Name: Jürgen Weiß (Spitzname: Jogi)\nKundennummer: K-7731\n"
                "Anschrift: Lindenstraße 12, 50674 Köln\nFestnetz: 0221 4710333\n"
                "Hausarzt: Dr. Petra Sommer, Tel. 0221 4710888\nCoach: Anke Brandt, anke@praxis.example\n",
                "/sitzungen/01.md": "Schlafstörungen seit der Kündigung.\n",
            },
            theirs=True,
        ),
        Store(
            "Coaching Sabine Weiß",
            {
                "/stammdaten.md": "Name: Sabine Weiß\nKundennummer: K-7732\nAnschrift: Lindenstraße 12, 50674 Köln\n"
                "Festnetz: 0221 4710333\n",
                "/sitzungen/01.md": "Frau Weiß möchte sich selbständig machen. Sie weiß noch nicht, wann.\n",
            },
        ),
        Store(
            "Praxis intern",
            {
                "/supervision.md": "# Supervision 12.05.\n\n«**Jürgen Weiß (K-7731)**\nRückfall, trinkt wieder.\n"
                "Nächster Termin offen.»\n\n**Olga Petrenko (K-7650)**\nMacht Fortschritte.\n",
                "/termine.md": "| Tag | Klient | Thema |\n|---|---|---|\n«| Mo | Weiß, Jürgen | Abfindung |»\n"
                "| Di | Weiß, Sabine | Gründung |\n| Mi | Petrenko, Olga | Prüfung |\n",
                "/aerzte.md": "Überweisungen an Dr. Petra Sommer, Tel. 0221 4710888.\n",
                "/rechnungen.md": "Mahnung an «Herrn Weiß» ist raus. «Jürgen Weiß'» Lastschrift kam zurück.\n"
                "Die Wand wird weiß gestrichen.\nRückruf unter «+49 (0)171 / 392 00 45».\n",
                "/klienten.json": '{"K-7650": {"name": "Olga Petrenko", "paket": "klein"}, '
                '«"K-7731": {"vorname": "Jürgen", "nachname": "Weiß", "diagnose": "Burnout"}, »'
                '"K-7732": {"vorname": "Sabine", "nachname": "Weiß", "paket": "mittel"}}\n',
                "/warteliste.md": "1. Olga Petrenko – ab Juni\n«2. Jürgen Weiß – Gruppe Suchtprävention»\n"
                "3. Timo Falk – Einzeltermin\n",
                "!/notizen/weiss_juergen.md": "Schulden bei der Sparkasse.\n",
                "/notizen/weiss_sabine.md": "Businessplan gelesen.\n",
            },
            {"verantwortlich": "anke@praxis.example"},
        ),
    ],
)

STAFF = Desk(
    {"name": "Nora Lindqvist", "email": "nora@acme.example", "phone": "", "id": "E-1042"},
    [
        Store(
            "Billing runbooks",
            {
                "/refunds.md": "---\ntitle: Refunds\nauthor: «Nora Lindqvist»\n---\n# Refunds\nUse the ledger tool.\n",
                "/dunning.md": "# Dunning\nThree reminders, then collections.\n\nLast reviewed by «nora@acme.example»\n",
            },
            {"maintainer": "«nora@acme.example»"},
        ),
        Store(
            "«Nora Lindqvist»'s accounts",
            {
                "/bakers.md": "# Tom Baker\ntom@bakers.example, 020 7946 0111. Wants net 60.\n",
                "/yilmaz.md": "# Elif Yilmaz\nelif@yil.example, 020 7946 0222. Renewed.\n",
                "/chen.md": "# Wu Chen\nwu@chen.example, 020 7946 0333. Churn risk.\n",
            },
        ),
        Store(
            "customer-5512",
            {"/profile.md": "Name: Hugo Marsh\nEmail: hugo@marsh.example\nAccount manager: «Nora Lindqvist»\n"},
            {"customer_id": "5512", "assigned_to": "«nora@acme.example»"},
        ),
        Store(
            "customer-5513",
            {"/notes.md": "Prefers invoices on paper. Pays late in August.\n"},
            {"customer_id": "5513", "csm": "«E-1042»"},
        ),
        Store(
            "assistant-E-1042",
            {"/me.md": "User is Nora Lindqvist. Pregnant, due in October. Private mail nl88@hey.example.\n"},
            theirs=True,
        ),
        Store(
            "Team",
            {
                "/tickets.md": "| Ticket | Customer | Problem | Assignee |\n|---|---|---|---|\n"
                "| 301 | Tom Baker | wrong VAT | «Nora Lindqvist» |\n| 302 | Wu Chen | login | Raj Patel |\n"
                "| 303 | Globex | outage credit | «nora@acme.example» |\n",
                "/tickets.json": '[{"id": 301, "subject": "VAT rate wrong", "assignee": "«nora@acme.example»"},\n'
                ' {"id": 304, "subject": "Export broken", "assignee": {"name": "«Nora Lindqvist»"}}]\n',
                "/standup.md": "## Release plan («Nora Lindqvist»)\n- Ship invoicing on Thursday\n- Freeze on Wednesday\n\n"
                "## Hiring\n- Two offers out\n",
            },
        ),
    ],
)

NAMESAKES = Desk(
    {"name": "Thomas Müller", "email": "tm1968@web.example", "phone": "", "id": "100482"},
    [
        Store(
            "kunde_100482",
            {"/kunde.json": '{"name": "Thomas Müller", "email": "tm1968@web.example", "mobil": "0160 5550123", '
             '"adresse": {"strasse": "Am Hang 4", "plz": "79098", "ort": "Freiburg"}, "vertrag": "V-2291-88"}\n'},
            theirs=True,
        ),
        Store(
            "kunde_100977",
            {
                "/kunde.json": '{"name": "Thomas Müller", "email": "thomas.mueller@gmx.example"}\n',
                "/verlauf.md": "Thomas Müller hat den Tarif gewechselt. Herr Müller ist zufrieden.\n",
            },
        ),
        Store(
            "Service gemeinsam",
            {
                "/faelle.md": "# Offene Fälle\n\n«## Thomas Müller (Kd.-Nr. 100482)\nPfändung läuft.»\n\n"
                "## Thomas Müller (Kd.-Nr. 100977)\nRouter getauscht.\n\n## Thomas Müller-Lüdenscheid\nUmzug im Mai.\n",
                "/technik.md": "Techniker fährt morgen zu «Am Hang 4, 79098 Freiburg», vorher «0160/5550123» anrufen.\n"
                "Zählerstand im Lager: 1004820 Einheiten.\n",
                "/umsatz.csv": "monat;umsatz;kunden\nMai;100482;311\nJuni;99120;305\n",
                "/kunden/mueller-thomas.md": "---\nname: Thomas Müller\nemail: thomas.mueller@gmx.example\n---\nMag Rückrufe.\n",
                "!/kunden/mueller-thomas-2.md": "---\nname: Thomas Müller\nkundennummer: 100482\n---\nSchwerhörig.\n",
            },
        ),
    ],
)

ASSISTANT = Desk(
    {"name": "Rose O'Neill", "email": "rose.oneill@pm.example", "phone": "+353 20 912 3456", "id": "u_8f3a21"},
    [
        Store(
            "Memory for u_8f3a21",
            {
                "/user.md": "The user is Rose O’Neill, a midwife in Galway. She goes by Rosie.\n"
                "Her email is rose.oneill@pm.example and her other number is 020 912 7788.\n"
                "She lives at 22 Quay Street, Galway H91 X2P3.\n"
                "Her sister Aoife O'Neill can be reached at aoife@pm.example.\n",
            },
            theirs=True,
        ),
        Store(
            "Memory for u_11bc07",
            {
                "/user.md": "The user is Aoife O'Neill (aoife@pm.example). Grows a climbing rose.\n",
                "/gifts.md": "# Gift ideas\nA scarf for «Rose O'Neill», and a book for Dad.\n",
            },
        ),
        Store(
            "Running club",
            {
                "/members.md": "Members\n=======\n\n«Rose O'Neill\n------------\nKnee surgery in March. Pace 6:10.»\n\n"
                "Sean Duffy\n----------\nPace 5:30.\n",
                "/log.md": "«2026-05-01 Rose O'Neill: skipped, migraine»\n2026-05-01 Sean Duffy: ten kilometres\n",
                "/cards.md": "Name: Sean Duffy\nPhone: 020 912 1111\nShirt: L\n\n"
                "«Name: Rose O'Neill\nPhone: 020 912 3456\nMedical: asthma inhaler»\n\n"
                "Name: Una Burke\nPhone: 020 912 2222\nShirt: S\n",
                "/todo.md": "«- [ ] Rose O'Neill – chase unpaid subscription»\n- [x] Book the track\n"
                "- [ ] Text «020 912 7788» about the route\n",
                "/pairs.md": "## «Rose O'Neill» & Sean Duffy\nRelay team. Sean runs the first leg.\n",
                "/config.toml": '[alerts]\nto = ["sean@club.example", "«rose.oneill@pm.example»"]\nretries = 3\n',
                "/links.md": "See [her page](https://club.example/u/«u_8f3a21»?tab=runs) or "
                "<«rose.oneill@pm.example»>.\n",
            },
        ),
    ],
)

DESKS = {
    "support": SUPPORT,
    "sales": SALES,
    "coaching": COACHING,
    "staff": STAFF,
    "namesakes": NAMESAKES,
    "assistant": ASSISTANT,
}
