"""Plans made by hand, for testing the executor apart from any planner."""

from console.models import Memory, Step
from console.plans import executor, kinds
from console.plans.draft import Draft
from console.plans.steps import memory_step
from tests.support import SYSTEM

# The files that `moving_a_line` starts from.
BEFORE = {"/a.md": "a\n", "/b.md": "b\nline\n", "/c.md": "c\n"}


def _live(path):
    return Memory.objects.get(path=path, deleted_at=None)


def create(store, path, content, **fields):
    return Step(action=Step.Action.CREATE, store_id=store, path=path, content=content, **fields)


def update(at, **fields):
    memory = _live(at)
    return memory_step(Step.Action.UPDATE, memory, base_id=memory.head_id, **fields)


def delete(at, **fields):
    memory = _live(at)
    return memory_step(Step.Action.DELETE, memory, base_id=memory.head_id, **fields)


def moving_a_line():
    return update("/a.md", content="a\nline\n", group="g"), update("/b.md", content="b\n", group="g")


def approved(*steps, by=SYSTEM, subject=""):
    plan = executor.propose(Draft("bulk", list(steps), steps[0].store_id, subject=subject), by=by)
    executor.release(plan, by=by)
    return plan


def states(plan):
    return list(plan.steps.filter(puts_back=None).order_by("id").values_list("state", flat=True))


@kinds.register
class Bulk(kinds.PlanKind):
    name = "bulk"
    label = "Bulk change"
    keeps_typed_text = True
