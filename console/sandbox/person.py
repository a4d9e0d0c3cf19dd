"""The sample workspace's one customer, whose details sit everywhere that an erasure has to look."""

from console.sandbox import sample
from console.sandbox.sample import PERSON_EMAIL, PERSON_NAME, PERSON_PHONE, SALES_AGENT, SUPPORT_AGENT
from console.sandbox.story import Story


def spread_person(story: Story, support: str, sales: str) -> None:
    _lead(story, sales)
    _ticket(story, support)
    _own_store(story)
    _archive(story)


def _lead(story: Story, sales: str) -> None:
    agent = story.session(22.6, SALES_AGENT, "Leads from the trade fair", sales)
    agent.create(
        sales, sample.PERSON_DELETED_PATH, "# Trade fair\n", f"- {PERSON_NAME}, {PERSON_EMAIL}: shelving"
    )
    agent = story.session(17.2, SALES_AGENT, "Call notes: Harbor Books", sales)
    agent.create(
        sales,
        sample.PERSON_MENTION_PATH,
        "# Harbor Books\n",
        "- Three shops, with a fourth opening in spring.",
        f"- Buyer: {PERSON_NAME}, (202) 555-0143",
        "- Invoices go to Priya Nair, priya.nair@example.com",
    )
    agent.delete(sales, sample.PERSON_DELETED_PATH)


def _ticket(story: Story, support: str) -> None:
    callback = f"- Call {PERSON_NAME} back on {PERSON_PHONE} about the cracked shelf."
    agent = story.session(14.4, SUPPORT_AGENT, "Ticket 4388: cracked shelf", support)
    contact = f"- E-mail: {PERSON_EMAIL}\n- Phone: {PERSON_PHONE}"
    agent.create(support, sample.PERSON_PATH, f"# {PERSON_NAME}\n", contact, "- Prefers a call before noon.")
    agent.append(support, sample.PERSON_HISTORY_PATH, callback)
    agent = story.session(11.8, SUPPORT_AGENT, "Ticket 4388: replacement sent", support)
    agent.replace(
        support, sample.PERSON_HISTORY_PATH, callback, "- Ask for a photo before replacing a shelf."
    )
    agent.append(support, sample.PERSON_PATH, "- A replacement shelf was sent free of charge.")


def _own_store(story: Story) -> None:
    # No session attaches this store: a session would keep its name after an erasure.
    store = story.store(15, sample.PERSON_STORE, "One customer's preferences.", customer=PERSON_EMAIL)
    team = story.script(14.9)
    team.create(store, "/profile.md", f"# {PERSON_NAME}\n", f"Reach her at {PERSON_EMAIL}.")
    team.create(
        store, "/preferences.md", "# Preferences\n", "- Oak, not walnut.", "- No deliveries on Mondays."
    )


def _archive(story: Story) -> None:
    store = story.store(400, sample.ARCHIVED_STORE, "Replaced by the new support store.", team="support")
    agent = story.session(28.5, SUPPORT_AGENT, "Ticket 3107: missing screws", store)
    agent.create(
        store, sample.PERSON_ARCHIVED_PATH, f"{PERSON_NAME} ({PERSON_EMAIL}) was sent a bag of screws."
    )
    agent.create(
        store, "/products/pine-desk.md", "# Pine desk\n", "No longer sold. The oak desk's legs fit it."
    )
    story.workspace.archive_store(store, story.ago(27.1))
