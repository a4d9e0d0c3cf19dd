"""Which class stands for the subject of each type of case."""

from collections.abc import Sequence

from console.api import records
from console.erasure.person.subject import People
from console.erasure.subject import Scan, Subject
from console.erasure.terms.subject import Terms
from console.models import Erasure


def _class_of(case: Erasure) -> type[Subject]:
    return People if case.is_about_person else Terms


def of(case: Erasure) -> Subject:
    return _class_of(case)(case)


def scan(cases: Sequence[Erasure], listed: Sequence[records.Session] | None = None) -> list[Scan]:
    scans = []
    for subject in dict.fromkeys(map(_class_of, cases)):
        scans += subject.scan([case for case in cases if _class_of(case) is subject], listed)
    return scans
