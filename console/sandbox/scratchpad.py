"""The sample workspace's crowded store: tiny notes, many of them repeated, piling up over a month."""

from itertools import product
from random import Random

from console.sandbox import sample
from console.sandbox.story import Story


def fill_scratchpad(story: Story) -> None:
    store = story.store(
        29, sample.SCRATCHPAD_STORE, "Working notes from reviews and surveys.", team="research"
    )
    notes = _notes()
    days = 25
    per_day = len(notes) // days
    for day in range(days):
        agent = story.session(
            (days - day) * 1.1 - 0.6, sample.RESEARCH_AGENT, f"Review digest {day + 1}", store
        )
        for number, note in enumerate(notes[day * per_day : (day + 1) * per_day], start=1):
            agent.create(store, f"/digest-{day + 1:02}/note-{number:02}.md", note)


def _notes() -> list[str]:
    groups = "Students,Designers,Teachers,Parents,Architects,Retailers,Writers,Clinics,Libraries,Start-ups"
    verbs = "praise,question,ask about,dislike,compare,rarely mention"
    topics = "price,finish,weight,packaging,assembly,warranty"
    products = "oak desk,arc lamp,wall shelf,task chair,filing cabinet"
    combinations = product(*(words.split(",") for words in (groups, verbs, topics, products)))
    possible = [f"{group} {verb} the {topic} of the {item}." for group, verb, topic, item in combinations]
    chance = Random(1)
    notes = chance.sample(possible, sample.SCRATCHPAD_MEMORIES - sample.SCRATCHPAD_DUPLICATES)
    notes += chance.choices(notes[:120], k=sample.SCRATCHPAD_DUPLICATES)
    chance.shuffle(notes)
    return notes
