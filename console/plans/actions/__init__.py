"""The only code that calls the API's write methods."""

from console.api.client import Reader
from console.api.writer import Writer
from console.models import Plan, Role, Step
from console.plans.actions.agents import CancelDream, CreateSession, StartDream
from console.plans.actions.base import Action
from console.plans.actions.memories import Create, Delete, Update
from console.plans.actions.redact import Redact
from console.plans.actions.sessions import DeleteSession, UpdateSession
from console.plans.actions.stores import ArchiveStore, CreateStore, DeleteStore, UpdateStore

_ACTIONS: dict[str, type[Action]] = {
    Step.Action.CREATE: Create,
    Step.Action.UPDATE: Update,
    Step.Action.DELETE: Delete,
    Step.Action.REDACT: Redact,
    Step.Action.CREATE_STORE: CreateStore,
    Step.Action.UPDATE_STORE: UpdateStore,
    Step.Action.ARCHIVE_STORE: ArchiveStore,
    Step.Action.DELETE_STORE: DeleteStore,
    Step.Action.CREATE_SESSION: CreateSession,
    Step.Action.UPDATE_SESSION: UpdateSession,
    Step.Action.DELETE_SESSION: DeleteSession,
    Step.Action.START_DREAM: StartDream,
    Step.Action.CANCEL_DREAM: CancelDream,
}


def role_for(action: str) -> Role:
    return Role.EDITOR if action == Step.Action.REPLAN else _ACTIONS[action].role


def for_step(plan: Plan, step: Step, api: Reader) -> Action:
    return _ACTIONS[step.action](plan, step, Writer(api.transport))
