"""What can be chosen for a memory that surely speaks of the person, and the answers that stand for it."""

from collections.abc import Sequence

from console.text.people import Answers, Dossier, Judge, MemoryResult, Verdict, Version

ERASE = "erase"
MENTIONS = "mentions"
KEEP = "keep"
ALL = (ERASE, MENTIONS, KEEP)


def refusals(choice: str, versions: Sequence[Version], dossier: Dossier, answers: Answers) -> dict[str, bool]:
    """The answers to add to these, so that the memory is treated as was chosen."""
    refused: dict[str, bool] = {}
    # Saying no to a place brings out the smaller ones within it.
    while True:
        judged = Judge(dossier, {**answers, **refused}).memory(versions)
        keys = _to_refuse(judged, choice) - refused.keys()
        if not keys:
            return refused
        refused |= dict.fromkeys(keys, False)


def _to_refuse(result: MemoryResult, choice: str) -> set[str]:
    sure = [each for _, each in result.all_findings() if each.erase and each.verdict == Verdict.SURE]
    if choice == KEEP:
        return {finding.key for finding in sure}
    if choice == MENTIONS:
        return {finding.key for finding in sure if finding.kind != "mention"}
    return set()


def shown_in(result: MemoryResult) -> str:
    sure = [each for _, each in result.all_findings() if each.verdict == Verdict.SURE]
    refused = [finding.kind for finding in sure if finding.decision is False]
    if "mention" in refused or (refused and not any(finding.erase for finding in sure)):
        return KEEP
    return MENTIONS if refused else ERASE


def standing(result: MemoryResult) -> str:
    """What was chosen, unless something that it would have kept has turned up in the memory since."""
    choice = shown_in(result)
    if _to_refuse(result, choice):
        return ERASE
    return choice
