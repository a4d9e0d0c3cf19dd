"""Binds the database to one workspace, so that another's key can neither change nor purge anything.

Where the API names the workspace that answered, the name decides. Where it does not, or the database has
recorded none yet, a new key has to show that it reaches a store which the database knows.
"""

from django.conf import settings
from django.core.cache import cache
from django.utils.crypto import salted_hmac

from console.api import errors
from console.api.client import Reader, store_in
from console.api.transport import Attempt
from console.models import Store, Workspace

# Refusing a key can take a listing of every store, which is not worth repeating for each call.
_REFUSAL_KEPT_SECONDS = 60


class Binding:
    """A guard for one client. `api` is the same client without this guard."""

    def __init__(self, api: Reader) -> None:
        self._api = api
        # The bound workspace, once the key is known to reach it.
        self._workspace: Workspace | None = None

    def before(self, path: str, *, write: bool) -> None:
        """A read is judged by its reply, but for a write that would be too late."""
        if not write or self._workspace:
            return
        workspace = Workspace.get()
        is_bound = workspace.api_id or Store.objects.exists()
        if is_bound and workspace.key_fingerprint != _fingerprint():
            self._api.ping()
            self._admit(self._api.transport.workspace_id)

    def after(self, attempt: Attempt) -> None:
        # A 404 counts as well, because it makes the mirror forget things.
        if attempt.error and not isinstance(attempt.error, errors.NotFound):
            return
        if self._workspace and attempt.workspace_id in ("", self._workspace.api_id):
            return
        reached_store = "" if attempt.error else store_in(attempt.path)
        self._admit(attempt.workspace_id, reached_store)

    def _admit(self, named: str, reached_store: str = "") -> None:
        """Raises `WrongWorkspace`, or else records that the key reaches the bound workspace."""
        workspace = Workspace.get()
        if not workspace.started_at:
            return
        is_new_key = workspace.key_fingerprint != _fingerprint()
        if is_new_key and not (named and workspace.api_id):
            self._require_known_store(reached_store)
        if named and not workspace.api_id:
            Workspace.objects.filter(api_id="").update(api_id=named)
            workspace.refresh_from_db()
        if named and named != workspace.api_id:
            raise errors.WrongWorkspace
        if is_new_key:
            Workspace.objects.update(key_fingerprint=_fingerprint())
        self._workspace = workspace

    def _require_known_store(self, reached_store: str) -> None:
        if not Store.objects.exists() or Store.objects.filter(id=reached_store).exists():
            return
        refusal = f"refused-key:{_fingerprint()}"
        if not cache.get(refusal):
            for page in self._api.stores():
                if Store.objects.filter(id__in=[store.id for store in page.items]).exists():
                    return
            cache.set(refusal, True, _REFUSAL_KEPT_SECONDS)
        raise errors.NoKnownStore


def accept_key() -> None:
    """Binds the database to the present key's workspace, on an admin's word that the old stores are gone."""
    fingerprint = _fingerprint()
    Workspace.objects.exclude(key_fingerprint=fingerprint).update(key_fingerprint=fingerprint, api_id="")


def _fingerprint() -> str:
    parts = (settings.CONSOLE_API_URL, settings.CONSOLE_API_KEY, settings.CONSOLE_WORKSPACE_ID)
    return salted_hmac(__name__, "\n".join(parts), algorithm="sha256").hexdigest()
