"""Made-up customers, with namesakes, households and names that are also words."""

import unicodedata
from dataclasses import dataclass, field

from console.text.people import Person

_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ı": "i", "ł": "l"})


@dataclass(eq=False)
class Customer:
    given: str
    family: str
    is_female: bool
    nickname: str
    language: str
    values: dict[str, str] = field(default_factory=dict)
    # Which of name, email, phone and id their request gives.
    gives: tuple[str, ...] = ("name", "email", "phone", "id")
    # What their own place says about them.
    recorded: set[str] = field(default_factory=set)
    has_namesake: bool = False
    shares_initial: bool = False
    shares_address: bool = False

    def __repr__(self):
        return f"{self.values['name']} ({self.values['id']})"

    def person(self):
        given = {kind: [self.values[kind]] if kind in self.gives else [] for kind in ("email", "phone", "id")}
        return Person(
            [self.values["name"]], given["email"], given["phone"], given["id"], salt=self.values["id"]
        )

    def is_sure(self, basis):
        """Whether a trace that is known by `basis` counts as sure, by the rules in docs/people.md."""
        return {
            "name": not self.has_namesake,
            "initial": not self.has_namesake and not self.shares_initial,
            "address": not self.shares_address,
            "email2": True,
            "home": True,
        }.get(basis, basis in self.gives)


def slug(text, joiner="-"):
    plain = unicodedata.normalize("NFKD", text.lower().translate(_SPELLED_OUT)).encode("ascii", "ignore")
    return plain.decode().replace("'", "").replace(" ", joiner)


def make_customers(rng, wording, language, count):
    """Every eighth has a namesake, and every eighth a relative at the same address."""
    customers = []
    numbers = rng.sample(range(10_000, 100_000), count)
    taken = set()
    for index, number in enumerate(numbers):
        customer = _named(rng, wording, language, taken)
        previous = customers[-1] if customers else None
        if index % 8 == 3:
            customer = Customer(previous.given, previous.family, previous.is_female, "", language)
        elif index % 8 == 6 and (customer.given, previous.family) not in taken:
            customer.family = previous.family
        taken.add((customer.given, customer.family))
        customer.values = _values(rng, wording, customer, index, number)
        if index % 8 == 6:
            customer.values["address"] = previous.values["address"]
            customer.shares_address = previous.shares_address = True
        if index % 5 == 4:
            customer.gives = ("name", "email")
        customers.append(customer)
    _note_likenesses(customers)
    return customers


def _named(rng, wording, language, taken):
    for _ in range(20):
        is_female = rng.random() < 0.5
        given, _, nickname = rng.choice(wording["female" if is_female else "male"]).partition("/")
        family = rng.choice(wording["families"])
        if rng.random() < 0.15:
            given, family, sex = rng.choice(wording["awkward"]).split("|")
            is_female = sex == "f"
            nickname = ""
        if (given, family) not in taken and given != family:
            break
    return Customer(given, family, is_female, nickname, language)


def _note_likenesses(customers):
    by_family = {}
    for customer in customers:
        by_family.setdefault(customer.family, []).append(customer)
    for family in by_family.values():
        for customer in family:
            others = [other for other in family if other is not customer]
            customer.has_namesake = any(other.given == customer.given for other in others)
            customer.shares_initial = any(other.given[0] == customer.given[0] for other in others)


def _values(rng, wording, customer, index, number):
    given = customer.given
    family = customer.family
    name = f"{given} {family}"
    mailbox = rng.choice([f"{slug(given)}.{slug(family, '')}", slug(given)[0] + slug(family, "")])
    line = f"{index:04d}"
    if customer.language == "de":
        phones = (f"+49 30 23125{line}", f"030 23125{line}", f"+493023125{line}")
        title = "Frau" if customer.is_female else "Herr"
        street = f"{rng.choice(wording['streets'])} {index + 1}"
    else:
        phones = (f"+44 20 7946 {line}", f"020 7946 {line}", f"+44207946{line}")
        title = "Ms" if customer.is_female else "Mr"
        street = f"{index + 1} {rng.choice(wording['streets'])}"
    alias = rng.choice(["sunny", "kite", "blue.fox", slug(given)])
    return {
        "name": name,
        "given": given,
        "family": family,
        "reversed": f"{family}, {given}",
        "spelled": name.translate(_SPELLED_OUT),
        "upper": name.upper(),
        "middle": f"{given} {'JKLM'[number % 4]}. {family}",
        "initial": f"{given[0]}. {family}",
        "titled": f"{title} {family}",
        "nickname": customer.nickname,
        "slug": slug(name),
        "email": f"{mailbox}{index}@example.org",
        "email2": f"{alias}{number % 97}x{index}@example.net",
        "phone": phones[0],
        "phone_local": phones[1],
        "phone_packed": phones[2],
        "id": wording["id"].format(number),
        "id_lower": wording["id"].format(number).lower(),
        "address": f"{street}, {rng.choice(wording['towns'])}",
        "order": wording["order"].format(number * 37 % 9_000_000 + 1_000_000),
        "birthday": f"{rng.randint(1950, 2003)}-{rng.randint(1, 12):02d}-{rng.randint(1, 28):02d}",
    }
