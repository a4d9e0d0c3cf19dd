"""The sample workspace's other customers: in stores of each style, with a namesake of the one to erase."""

from typing import NamedTuple

from console.sandbox import sample
from console.sandbox.story import Story

_GIVEN_NAMES = ("Amara", "Ben", "Chloe", "Diego", "Elif", "Felix")
_FAMILY_NAMES = ("Abbott", "Brandt", "Castillo", "Dubois", "Eriksen")
_STREETS = ("Maple Street", "Harbor Road", "Cedar Avenue")
_REMARKS = (
    "Prefers e-mail to calls.",
    "Lives on the third floor, with no lift.",
    "Asked for an invoice with each order.",
    "Is furnishing a home office.",
)


class Customer(NamedTuple):
    name: str
    id: str
    email: str
    address: str
    remark: str

    @property
    def profile(self) -> str:
        return f"# {self.name}\n\n- E-mail: {self.email}\n- Address: {self.address}\n- {self.remark}"


def add_customers(story: Story) -> None:
    """A third have a store named after them, a third one with an opaque name, and the rest share one."""
    customers = _customers()
    for customer in customers[0::3]:
        _own_store(story, f"Customer: {customer.name}", customer)
    for customer in customers[1::3]:
        _own_store(story, f"user_{int(customer.id[2:]) * 211:06x}", customer)
    namesake = Customer(
        sample.PERSON_NAME,
        sample.NAMESAKE_ID,
        "mkeller@example.net",
        "7 Birch Lane, Salem, OR 97301",
        _REMARKS[3],
    )
    _own_store(story, sample.NAMESAKE_STORE, namesake)
    _shared_store(story, customers[2::3])


def _customers() -> list[Customer]:
    names = [(given, family) for family in _FAMILY_NAMES for given in _GIVEN_NAMES]
    return [
        Customer(
            f"{given} {family}",
            f"C-{20100 + 37 * number}",
            f"{given}.{family}@example.com".lower(),
            f"{12 + number} {_STREETS[number % len(_STREETS)]}, Portland, OR 97205",
            _REMARKS[number % len(_REMARKS)],
        )
        for number, (given, family) in enumerate(names)
    ]


def _own_store(story: Story, name: str, customer: Customer) -> None:
    store = story.store(26, name, "One customer's preferences.", customer_id=customer.id)
    story.script(25.9).create(store, "/profile.md", customer.profile)


def _shared_store(story: Story, customers: list[Customer]) -> None:
    store = story.store(26, sample.SHARED_STORE, "Kept by the buyers' panel.", owner=sample.PERSON_EMAIL)
    team = story.script(25.8)
    index = []
    for customer in customers:
        path = f"/members/{customer.id.lower()}.md"
        team.create(store, path, customer.profile)
        index.append(f"- [{customer.name}]({path[1:]})")
    team.create(store, "/MEMORY.md", "# Panel members\n", *index)
    team.create(
        store,
        sample.PERSON_SECTION_PATH,
        "# Panel meeting\n",
        f"## {customers[0].name}\n- Wants longer desks.\n",
        f"## Keller, Maria ({sample.PERSON_EMAIL})\n- Needs a desk that fits her wheelchair.\n",
        f"## {customers[1].name}\n- Likes the new lamp.",
    )
    team.create(store, "/calls.md", "Ms Keller rang about the next meeting.", "The room is booked.")
