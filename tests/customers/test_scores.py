import pytest

from console.text.people import passages

from .generator import WORDINGS, generate
from .scoring import broken, bystanders, score, traces

BATCHES = sorted(path.stem.split("-") for path in WORDINGS.iterdir())


@pytest.mark.parametrize(("wording", "language"), BATCHES)
def test_generated_customers_are_erased_and_nobody_else_is_touched(wording, language):
    found = score(generate(7, language, customers=8, wording=wording))

    assert found.bystanders == found.broken == found.false_complete == found.left == []
    assert len(found.sure_left) <= 0.03 * found.sure
    assert sorted(found.questions)[4] <= 5


def test_the_scorer_notices_what_is_left_lost_and_broken():
    world = generate(7, customers=8)
    customers = world.customers[:1]
    after = world.workspace.copy()
    planted, left = traces(world, after, customers, only_sure=False)
    assert planted == len(left) > 0
    assert bystanders(world, after, customers) == broken(world, after) == []

    queue = next(version for version in after.versions() if version.is_head and version.path == "/queue.json")
    after.write(queue.memory_id, queue.content[:-9])
    after.memories[queue.memory_id] = after.memories[queue.memory_id][-1:]

    assert bystanders(world, after, customers)
    assert broken(world, after)


def test_a_seed_gives_the_same_workspace():
    assert generate(3, "de").workspace == generate(3, "de").workspace


@pytest.mark.parametrize(("wording", "language"), BATCHES)
def test_an_access_document_has_no_other_customers_identifier(wording, language):
    world = generate(7, language, customers=8, wording=wording)
    for customer in world.customers:
        document = "\n".join(passage.text for passage in passages(world.workspace.look(customer.person())))

        assert customer.values["email"] in document
        kinds = ("name", "email", "email2", "phone", "id", "address")
        others = {other.values[kind] for other in world.customers for kind in kinds} - {
            *customer.values.values()
        }
        assert [value for value in others if value in document] == []
