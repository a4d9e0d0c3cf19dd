"""The kind of plan that an import is."""

from console.api.client import Reader
from console.models import Step
from console.plans import heads, kinds
from console.plans.kinds import PlanKind, ReadBack
from console.transfer import planner


@kinds.register
class ImportKind(PlanKind[planner.Facts]):
    name = planner.KIND
    label = "Import"
    template = "transfer/import_plan.html"
    keeps_typed_text = True
    optional_steps = True

    def read_back(self, api: Reader) -> ReadBack:
        """The aim is that the store has every file, those that it had at the preview included."""
        unchanged = zip(self.facts.get("unchanged", ()), self.facts.get("unchanged_heads", ()), strict=False)
        needless = [
            Step(store_id=self.plan.store_id, memory_id=memory_id, result_version_id=head_id)
            for memory_id, head_id in unchanged
        ]
        return ReadBack(heads.writes_that_no_longer_stand(self.plan, api, needless=needless))
