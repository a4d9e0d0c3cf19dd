"""Planners that delete or move the chosen memories."""

from console.api import paths
from console.cleanup.choosing import Chosen, Criteria, choose
from console.cleanup.facts import MOVE, PRUNE, ChoiceFacts
from console.cleanup.places import Places, archived_store_ids
from console.mirror import coverage, tree
from console.models import Step
from console.plans.draft import Draft, Invalid


def valid_folder(typed: str) -> str:
    """The root is ""."""
    folder = paths.tidy(typed).rstrip("/")
    if problem := paths.problem(f"{folder}/x"):
        raise Invalid(problem)
    return folder


def existing_folder(store_id: str, typed: str) -> str | None:
    """None if nothing was typed."""
    if not typed.strip():
        return None
    # As typed first, as a folder's name may really end in a space.
    for folder in (typed.rstrip("/"), valid_folder(typed)):
        if not folder or tree.under(store_id, folder).exists():
            return folder
    raise Invalid("This store has no such folder. Capital letters matter.")


def chosen_action(criteria: Criteria, kind: str, *, to: str, flatten: bool) -> Draft:
    """The prune or move that a person asked for. It refuses one that would do nothing."""
    if kind == PRUNE:
        if to:
            raise Invalid(
                "You named a folder to move to, but chose Delete. Choose Move, or clear the folder."
            )
        draft = prune(criteria)
        which = "No memory"
    else:
        if not to:
            raise Invalid("Name the folder to move them to, such as /archive.")
        draft = move(criteria, to=valid_folder(to), flatten=flatten)
        which = "No memory, outside the folder to move to,"
    if not draft.steps:
        raise Invalid(f"{which} meets all of these conditions. Loosen one and try again.")
    return draft


def prune(criteria: Criteria) -> Draft:
    return draft_of(PRUNE, deletions(criteria), _facts(criteria))


def deletions(criteria: Criteria) -> list[Step]:
    return [step_for(Step.Action.DELETE, row, keeper_id=row.keeper_id) for row in choose(criteria)]


def move(criteria: Criteria, *, to: str, flatten: bool = False) -> Draft:
    """A memory keeps the part of its path below the chosen folder, or with `flatten` only its name."""
    places = Places()
    steps = []
    for row in choose(criteria):
        path = _moved(row.path, criteria.folder or "", to, flatten)
        if path != row.path:
            steps.append(places.claim(step_for(Step.Action.UPDATE, row, path=path), path))
    return draft_of(MOVE, steps, _facts(criteria))


def step_for(action: Step.Action, row: Chosen, **fields: str) -> Step:
    return Step(action=action, store_id=row.store_id, memory_id=row.memory_id, base_id=row.head_id, **fields)


def draft_of(kind: str, steps: list[Step], facts: ChoiceFacts) -> Draft:
    archived = archived_store_ids()
    draft = Draft(kind, steps, facts={**facts, "archived": sum(step.store_id in archived for step in steps)})
    store_ids = {step.store_id for step in steps}
    if len(store_ids) == 1:
        draft.store_id = store_ids.pop()
    return draft


def _moved(path: str, source: str, to: str, flatten: bool) -> str:
    if flatten:
        return f"{to}/{path.rpartition('/')[2]}"
    # Otherwise moving old memories into /old twice would give /old/old.
    if to.startswith(f"{source}/") and path.startswith(f"{to}/"):
        return path
    return to + path.removeprefix(source)


def _facts(criteria: Criteria) -> ChoiceFacts:
    facts: ChoiceFacts = {
        "search": criteria.query is not None,
        "folder": bool(criteria.folder),
        "older_than": criteria.older_than,
        "duplicates": criteria.duplicates,
        "incomplete": not coverage.of(criteria.store_ids).complete,
        "archived": 0,
    }
    if criteria.whole_store:
        facts["whole_store_id"] = criteria.store_id
    return facts
