"""What the counts may miss."""

from dataclasses import dataclass

from console.findings import services as findings
from console.mirror import coverage
from console.mirror.coverage import Coverage
from console.models import Version


@dataclass(frozen=True)
class Gaps:
    coverage: Coverage
    unscanned: int
    # Versions that are listed, but whose text has not been copied.
    uncopied: int

    @property
    def complete(self) -> bool:
        return self.coverage.complete and not self.unscanned and not self.uncopied


def now() -> Gaps:
    uncopied = Version.objects.filter(sha__isnull=False, text=None).count()
    return Gaps(coverage.of(), findings.count_unscanned(), uncopied)
