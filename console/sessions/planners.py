"""Planners for sessions and dreams."""

from collections.abc import Sequence

from console.api import limits
from console.api.records import Attachment, Dream, session_request
from console.models import Step, Store
from console.plans.draft import Draft, Invalid

_MODEL_CHARS = 256


def attach(*, agent_id: str, environment_id: str, title: str, stores: Sequence[Attachment]) -> Draft:
    """An idle session: no message is sent."""
    if not agent_id or not environment_id:
        raise Invalid("Choose an agent and an environment.")
    if not 1 <= len(stores) <= limits.SESSION_STORES:
        raise Invalid(f"Attach between 1 and {limits.SESSION_STORES} stores.")
    if Store.objects.filter(id__in=[s.store_id for s in stores], archived_at__isnull=False).exists():
        raise Invalid("An archived store cannot be attached to a session. Remove it.")
    if len(title) > limits.SESSION_TITLE_CHARS:
        raise Invalid(
            f"The title is {len(title):,} characters long, and the limit is {limits.SESSION_TITLE_CHARS}."
        )
    for attached in stores:
        _check_instructions(attached.instructions)
    request = session_request(agent_id, environment_id, title, stores)
    step = Step(action=Step.Action.CREATE_SESSION, store_id=stores[0].store_id, payload=request)
    return Draft("attach", [step], step.store_id)


def check_dreamable(store: Store) -> None:
    if store.archived_at:
        raise Invalid("A dream cannot read an archived store.")


def start_dream(store: Store, *, session_ids: Sequence[str], model: str, instructions: str) -> Draft:
    check_dreamable(store)
    chosen = list(dict.fromkeys(session_ids))
    if not 1 <= len(chosen) <= limits.DREAM_SESSIONS:
        raise Invalid(f"Choose between 1 and {limits.DREAM_SESSIONS} sessions. You chose {len(chosen):,}.")
    if not 1 <= len(model) <= _MODEL_CHARS:
        raise Invalid("Give the id of the model that should run the dream.")
    _check_instructions(instructions)
    payload = {"session_ids": chosen, "model": model, "instructions": instructions}
    step = Step(action=Step.Action.START_DREAM, store_id=store.id, payload=payload)
    return Draft("start_dream", [step], store.id)


def cancel_dream(dream: Dream) -> Draft:
    step = Step(
        action=Step.Action.CANCEL_DREAM, store_id=dream.input_store_id, payload={"dream_id": dream.id}
    )
    return Draft("cancel_dream", [step], step.store_id)


def _check_instructions(text: str) -> None:
    limit = limits.INSTRUCTIONS_CHARS
    if len(text) > limit:
        raise Invalid(f"The instructions are {len(text):,} characters long, and the limit is {limit:,}.")
