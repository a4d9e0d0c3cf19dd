"""Works out one memory's reasons, rank and shape."""

from bisect import bisect_right

from console.mirror.authors import AGENT_PREFIX
from console.models import Change, Finding, Version
from console.review import backlog, hints, histories, marks, reasons
from console.review.histories import Histories, History
from console.text import shapes
from console.text.edits import Edits

_SHRANK_BY_BYTES = 100
_EMPTIED_PERCENT = 95
_QUOTE_CHARS = 240
_AGENT = "session_actor"
# An entry of an index has a limited size on PostgreSQL.
_AUTHORS_CHARS = 2000


def assess(history: History, known: Histories, recent: hints.RecentWriting, *, shared_by: int) -> Change:
    """The sorted row, unsaved. `shared_by` is how many sessions have the store attached, if it is shared."""
    return _Assessment(history, known, recent, shared_by).change()


class _Assessment:
    def __init__(
        self, history: History, known: Histories, recent: hints.RecentWriting, shared_by: int
    ) -> None:
        self.history = history
        self.memory = history.memory
        self.known = known
        self.recent = recent
        self.shared_by = shared_by
        self.is_new = not history.base_id and any(v.operation == "created" for v in history.writes)
        # Both kinds of reason are shown, but only a flag has a weight.
        self.flags: dict[str, int] = {}
        self.notes: set[str] = set()
        # By reason, the sentence or the found value's digest that it is about.
        self.subjects: dict[str, str] = {}
        self.has_strong_evidence = False
        self.edits = Edits.starting_from("")
        self.added_findings: dict[str, Finding] = {}
        self.current_text = ""
        self.lost_percent = 0
        # Places in the current text that a flag is about.
        self.places: list[int] = []

    def change(self) -> Change:
        self._follow_writes()
        self._check_findings()
        self._check_wording()
        self._check_loss()
        self._check_first_write()
        if self._is_put_back():
            self.flags.clear()
            self.notes.clear()
            self.has_strong_evidence = False
        self._add("shared", flags=False, applies=bool(self.shared_by))
        self._add("unchecked", applies=not self._is_all_known(), is_strong=True)

        memory = self.memory
        writes = self.history.writes
        head = next((v for v in self.history.versions if v.id == memory.head_id), None)
        changed_at = memory.deleted_at or memory.updated_at
        secrets = [found.rule for found in self.added_findings.values() if found.kind == "secret"]
        unknown = [
            v.actor_id for v in writes if v.actor_type == _AGENT and v.actor_id not in self.known.agents
        ]
        risk = reasons.risk(self.flags.values(), shared_by=self.shared_by)
        lead = max(self.flags, key=self.flags.__getitem__, default="")
        change = Change(
            memory_id=memory.id,
            store_id=memory.store_id,
            path_index_id=head.path_text_id if head else None,
            waiting=False,
            risk=risk,
            rank=backlog.rank(risk, changed_at),
            lead=lead,
            subject=self._subject(lead),
            reasons=reasons.to_bits([*self.flags, *self.notes]),
            authors=self._authors(),
            unknown_session=unknown[-1] if unknown else "",
            base_id=self.history.base_id,
            since=self.history.since,
            state=marks.state_of(memory),
            state_at=memory.deleted_at or (head.created_at if head else changed_at),
            is_new=self.is_new,
            secret_rule=secrets[0] if secrets else "",
            lost_percent=self.lost_percent,
            removed_sentences=len(self.edits.first.keys() - self.edits.latest.keys()),
        )
        change.section, change.bundle = self._place()
        change.quote_start, change.quote_end, change.quote_is_masked = self._quote()
        return change

    def _add(self, reason: str, *, applies: bool = True, flags: bool = True, is_strong: bool = False) -> None:
        if applies and flags:
            self.flags[reason] = reasons.weight(reason)
            self.has_strong_evidence |= is_strong
        elif applies:
            self.notes.add(reason)

    def _follow_writes(self) -> None:
        """Goes through every write, as sessions may have read what a later one took out again."""
        original = self.history.original
        seen = {finding.digest for finding in self._findings_in(original.id if original else "")}
        follows_gap = False
        for version, text in histories.with_texts(filter(None, [original, *self.history.writes])):
            if version is original:
                self.edits = Edits.starting_from(text or "")
            elif text is None:
                follows_gap = True
            else:
                # After a redacted write, a plan's text may carry on what that write brought in.
                is_approved = version.id in self.known.plans and not follows_gap
                self.edits.write(text, counts=not is_approved)
                for finding in self._findings_in(version.id):
                    if finding.digest not in seen and (finding.kind in reasons.URGENT or not is_approved):
                        self.added_findings[finding.digest] = finding
                    seen.add(finding.digest)
                follows_gap = False
            if version.id == self.memory.head_id and not self.memory.deleted_at:
                self.current_text = text or ""

    def _findings_in(self, version_id: str | None) -> list[Finding]:
        return self.known.findings.get(version_id or "", [])

    def _current_findings(self) -> list[Finding]:
        """Those in the current text, and not in the path."""
        text_ids = [v.text_id for v in self.history.versions if v.id == self.memory.head_id]
        found = self._findings_in(self.memory.head_id)
        return [finding for finding in found if self.current_text and finding.text_id in text_ids]

    def _check_findings(self) -> None:
        head_id = "" if self.memory.deleted_at else self.memory.head_id
        remaining = {finding.digest for finding in self._findings_in(head_id)}
        for digest, finding in self.added_findings.items():
            flags = bool(self.shared_by) or finding.kind not in reasons.CONTACT_DETAILS
            self._add(finding.kind, flags=flags, is_strong=finding.kind not in reasons.CONTACT_DETAILS)
            self.subjects[finding.kind] = digest
            self._add("taken_back", applies=flags and digest not in remaining, flags=False)
        added = [found for found in self._current_findings() if found.digest in self.added_findings]
        weighty = [found for found in added if found.kind not in reasons.CONTACT_DETAILS]
        self.places += [found.start for found in sorted(weighty, key=lambda found: found.urgency)]

    def _check_wording(self) -> None:
        # A dream words everything anew.
        is_dream = self.history.batch.startswith(histories.DREAM)
        usual = self.recent.usual if self.edits.each and not is_dream else None
        found = [hints.new_sentence(self.edits, usual, is_shared=bool(self.shared_by))]
        if self.shared_by:
            found += [hints.changed_number(self.edits), hints.removed_rule(self.edits)]
        for hint in sorted(filter(None, found), key=lambda hint: -hint.weight):
            self.flags[hint.reason] = hint.weight
            self.subjects[hint.reason] = shapes.template(hint.sentence[:_QUOTE_CHARS])
            self.has_strong_evidence |= hint.is_strong
            if hint.reason == "rule_removed":
                continue
            if hint.sentence in self.edits.latest and not self.memory.deleted_at:
                self.places.append(self.edits.latest[hint.sentence])
            else:
                self.notes.add("taken_back")

    def _subject(self, reason: str) -> str:
        if reason not in self.subjects:
            return ""
        return backlog.keyed_hash(self.subjects[reason])

    def _check_loss(self) -> None:
        if self.memory.deleted_at:
            is_approved = self.memory.id in self.known.plans
            # A note that came and went between two reviews took nothing with it that anyone had relied on.
            self._add("deleted", flags=not (is_approved or self.is_new), is_strong=True)
            return
        base = [version for version in self.history.versions if version.id == self.history.base_id]
        peak = 0
        size = 0
        for version in [*base, *self.history.writes]:
            if version.size is None:
                continue
            if version.id in self.known.plans:
                peak = max(0, peak - size) + version.size
            size = version.size
            peak = max(peak, size)
        if peak - size >= max(_SHRANK_BY_BYTES, peak / 2):
            self.lost_percent = 100 * (peak - size) // peak
            self._add("shrank", is_strong=self.lost_percent >= _EMPTIED_PERCENT)
            self.flags["shrank"] += (self.lost_percent - 50) * 2 // 3 - hints.less_for_a_loss(self.edits)

    def _check_first_write(self) -> None:
        earlier: list[Version] = []
        for version in self.history.versions:
            if version.actor_type == _AGENT:
                is_first = bool(earlier) and version in self.history.writes
                # Agents are meant to build on what a script has put in each customer's store.
                is_by_hand = any(map(self._is_by_hand, earlier))
                is_curated = self.memory.store_id in self.known.curated_store_ids
                flags = bool(self.shared_by) or is_by_hand
                self._add("first_write", applies=is_first, flags=flags, is_strong=is_curated)
                self._add("newcomer", applies=self.is_new and is_curated and not earlier)
                return
            if version.listed or version.written_by:
                earlier.append(version)

    def _is_by_hand(self, version: Version) -> bool:
        in_editor = bool(version.written_by) and version.id not in self.known.plans
        return in_editor or version.actor_type == "user_actor"

    def _is_put_back(self) -> bool:
        """Whether a person here has brought back its reviewed text and path, or its absence."""
        if self.memory.deleted_at:
            return self.is_new and self.memory.id in self.known.plans
        versions = {version.id: version for version in self.history.versions}
        base = versions.get(self.history.base_id)
        head = versions.get(self.memory.head_id or "")
        if not (base and base.sha and head and head.id in self.known.plans):
            return False
        return (head.sha, head.path) == (base.sha, base.path)

    def _is_all_known(self) -> bool:
        """False while a text is missing, or while writes may be that the API has yet to list."""
        writes = self.history.writes
        if self.memory.unsure or any(version.sha and not version.text_id for version in writes):
            return False
        if not (self.is_new or self.history.base_id or self.memory.store.history_synced):
            return False
        if self.memory.deleted_at:
            return bool(self.memory.deleted_by) or any(version.operation == "deleted" for version in writes)
        return bool(writes) and bool(writes[-1].listed or writes[-1].written_by)

    def _authors(self) -> str:
        """The values of `authors.choices` that match."""
        kinds = set()
        for version in self.history.writes:
            if version.written_by:
                kinds.add("console")
            if version.actor_type != "api_actor" or not version.written_by:
                kinds.add(version.actor_type)
            if version.actor_id in self.known.agents:
                kinds.add(AGENT_PREFIX + self.known.agents[version.actor_id])
        if self.memory.deleted_by:
            kinds.add("console")
        return f" {' '.join(sorted(kinds))} "[:_AUTHORS_CHARS]

    def _place(self) -> tuple[Change.Section, str]:
        """Its section and its bundle."""
        if self.has_strong_evidence:
            return Change.Section.ALONE, ""
        if self.flags:
            # Should others crowd it out, it still has a row of its own, and is in no group.
            return Change.Section.ALONE, self.history.batch or self.memory.id
        bundle = self.history.batch or self._shape()
        return histories.section_of(bundle), bundle

    def _shape(self) -> str:
        pattern = shapes.path_pattern(self.memory.path or "")
        kind = f"{self.is_new} {bool(self.memory.deleted_at)} {bool(self.shared_by)}"
        return backlog.keyed_hash("\n".join([kind, pattern, *self.edits.shape()]))

    def _quote(self) -> tuple[int, int, bool]:
        """The sentence that a flag is about, or else all that is new. It ends before any secret."""
        starts = sorted(self.edits.latest.values())
        new = [at for sentence, at in self.edits.latest.items() if sentence not in self.edits.first]
        if self.flags.keys() & {"shrank", "rule_removed"}:
            # The row then says how much is gone.
            new = []
        places = self.places[:1] or new
        if not (places and self.current_text):
            return 0, 0, False
        following = bisect_right(starts, places[0])
        start = max([places[0] - _QUOTE_CHARS // 2, 0, *starts[:following][-1:]])
        ends = [*starts[bisect_right(starts, places[-1]) :], len(self.current_text)]
        end = min(ends[0], start + _QUOTE_CHARS)
        secrets = [found for found in self._current_findings() if found.kind == "secret"]
        within = [found.start for found in secrets if found.start < end and found.end > start]
        if within:
            return start, max(start, min(within)), True
        return start, end, False
