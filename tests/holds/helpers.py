from console.holds import placing
from console.holds.placing import Place
from tests.support import SYSTEM


def hold(store, memory_id="", reference="LIT-7"):
    return placing.place(reference, [Place(store, memory_id)], by=SYSTEM)


def release(held):
    placing.release(held, by=SYSTEM)


def destructive(sandbox):
    return [call for call in sandbox.calls if call.method == "DELETE" or call.path.endswith("/redact")]
