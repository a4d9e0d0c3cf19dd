"""What a memory, a store's details or a session's become, by a dossier and the answers given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from console.text.structure import Part, PartKind, Span, fit, rewrite

from .bystanders import is_held_back
from .dossier import Answers, Claim, Dossier, MemoryClaim, Verdict
from .field_questions import FieldQuestions
from .field_texts import FieldText
from .findings import Finding, Setting
from .hits import NAME_FORMS, UNIQUE
from .judging import findings
from .memories import claim_memory, has_moved_on
from .page import Page
from .pages import PageCache, Pages
from .places import Session, Store, Version
from .profile import Profile, Tools
from .reopening import key_of_cleaned
from .results import MemoryResult, SessionResult, StoreResult, metadata_field
from .words import label_kind

# The API's limit for a memory.
_CONTENT_BYTES = 102_400


class Judge(Pages):
    def __init__(
        self, dossier: Dossier, answers: Answers, tools: Tools | None = None, pages: PageCache | None = None
    ) -> None:
        super().__init__(Profile(dossier, answers, tools or Tools()), pages or PageCache())
        self.dossier = dossier
        self.answers = answers

    def part_key(self, version: Version, kind: str, span: Span) -> str:
        """For `Dossier.open_parts`, from where an earlier case saw the part."""
        return key_of_cleaned(self.content_page(version), version.memory_id, kind, span)

    def whole_store(self, store_id: str) -> Finding | None:
        """Deleting a store is always asked, however sure it is that the store is theirs."""
        claim = self.dossier.stores.get(store_id)
        if claim is None:
            return None
        decision = False if claim.verdict == Verdict.OTHER else None
        return Finding("store", claim, claim.question, self.answers.get(claim.question, decision))

    def store_setting(self, store_id: str, place: str) -> Setting:
        whole = self.whole_store(store_id)
        claim = whole.claim if whole else None
        declined = ""
        if whole and whole.erase:
            claim = Claim(Verdict.SURE, "it is in their store")
        elif whole and whole.verdict != Verdict.OTHER:
            # A store that may be theirs has a say only in which of two namesakes is meant.
            has_a_say = whole.verdict == Verdict.SURE or self.dossier.has_namesake
            if not (whole.is_open and has_a_say):
                claim = None
                declined = whole.question if has_a_say and whole.verdict == Verdict.POSSIBLE else ""
        return Setting(
            place,
            claim,
            asked=claim.question if claim and claim.verdict == Verdict.POSSIBLE else "",
            awaits_deletion=whole is not None and whole.is_open and whole.verdict == Verdict.SURE,
            is_mentioned=whole is not None,
            foreign=self.dossier.foreign_stores.get(store_id),
            kin=self.dossier.kin_stores.get(store_id),
            declined=declined,
        )

    def claim_memory(self, versions: Sequence[Version]) -> MemoryClaim | None:
        known = self.dossier.memories.get(versions[0].memory_id)
        judged = claim_memory(versions, self.content_page, self.path_page)
        if judged is None:
            return self._still_holds(known, versions)
        found, hits = judged
        is_unsure_who = found.claim.verdict == Verdict.POSSIBLE and not found.claim.is_extent
        if known and known.claim.verdict == Verdict.SURE and is_unsure_who:
            return replace(found, claim=known.claim)
        if not any(
            hit.claim is found.claim and hit.kind in NAME_FORMS and not hit.is_anchored for hit in hits
        ):
            return found
        # Only the name speaks for it, so the store has a say.
        setting = self.store_setting(found.store_id, "")
        if setting.claim:
            return replace(found, claim=setting.claim)
        if setting.kin is not None and found.claim.verdict == Verdict.POSSIBLE:
            return None
        if setting.foreign is False and found.claim.verdict == Verdict.SURE:
            reason = "it is in the place of a customer with a different id"
            label = self.profile.names[0][0].value
            return replace(found, claim=self.profile.possible(label, reason, hits[0].clue, reason))
        return replace(found, claim=self.profile.apart(found.claim, setting.declined))

    def _still_holds(self, known: MemoryClaim | None, versions: Sequence[Version]) -> MemoryClaim | None:
        """A memory that no longer names them stays theirs, unless it has become another person's."""
        if known is None or known.only_versions is not None:
            return known
        # Other people's details may be the very reason for the question about it.
        if not known.claim.is_extent and has_moved_on(self.content_page(versions[-1])):
            return None
        return known

    def memory(self, versions: Sequence[Version], *, is_rough: bool = False) -> MemoryResult:
        """Takes the unredacted versions of one memory, oldest first, or only its head.

        A rough result is enough to find leads by. It lacks new passages and the cleaned text.
        """
        first = versions[0]
        head = next((version for version in reversed(versions) if version.is_head), None)
        result = MemoryResult(first.store_id, first.memory_id, versions, head)
        store = self.whole_store(first.store_id)
        if store is None and not self._may_concern_them(versions):
            return result
        setting = self.store_setting(first.store_id, first.memory_id)
        claimed = self.claim_memory(versions)
        if store and store.erase:
            claimed = MemoryClaim(Claim(Verdict.SURE, "it is in their store"), first.store_id, [])
        covered: set[str] = set()
        if claimed:
            key = self.profile.key(first.memory_id)
            decision = claimed.claim.decision(self.answers, key)
            if store and store.erase:
                decision = True
            result.whole = Finding("memory", claimed.claim, key, decision)
            covered = {version.id for version in versions}
            if claimed.only_versions is not None:
                covered &= set(claimed.only_versions)
            waits = setting.awaits_deletion and decision is None and is_held_back(result.whole)
            if not covered or waits or (setting.asked and claimed.claim.question == setting.asked):
                result.whole = None
        setting = replace(
            setting,
            is_mentioned=setting.is_mentioned or self._is_mentioned(versions),
            links=self._links(first),
            open_parts=self.dossier.open_parts.get(first.memory_id, {}),
        )
        for version in versions:
            self._judge_version(result, version, setting, version.id in covered, is_rough)
        if not is_rough:
            self._rewrite_head(result)
        return result

    def _may_concern_them(self, versions: Sequence[Version]) -> bool:
        first = versions[0]
        if first.memory_id in self.dossier.memories or first.memory_id in self.dossier.open_parts:
            return True
        has_hits = any(page.hits or page.guesses for page in self.likely_pages(versions))
        return has_hits or bool(self._links(first))

    def _is_mentioned(self, versions: Sequence[Version]) -> bool:
        if versions[0].memory_id in self.dossier.mentioned:
            return True
        return any(self.content_page(version).has_sure_match for version in versions)

    def _links(self, version: Version) -> dict[str, Claim]:
        found = {}
        for memory_id, memory in self.dossier.memories.items():
            if memory.store_id != version.store_id or memory_id == version.memory_id:
                continue
            claim = memory.claim
            decision = claim.decision(self.answers, self.profile.key(memory_id))
            if decision is False and claim.verdict == Verdict.SURE or (claim.is_extent and not decision):
                continue
            if decision is not None and self.profile.key(memory_id) in self.answers:
                claim = Claim(Verdict.SURE if decision else Verdict.OTHER, "as answered for the memory")
            found.update(dict.fromkeys(memory.paths, claim))
        return found

    def _judge_version(
        self, result: MemoryResult, version: Version, setting: Setting, is_covered: bool, is_rough: bool
    ) -> None:
        whole = result.whole
        if whole and is_covered:
            if whole.erase:
                result.theirs.append(version.id)
                result.redact.append(version.id)
                return
            setting = replace(setting, claim=whole.claim, asked=whole.question)
        is_current = version.is_head and not (whole and is_covered) and not is_rough
        in_content = findings(self.content_page(version), replace(setting, is_current=is_current))
        in_path = findings(self.path_page(version), replace(setting, links={}) if setting.links else setting)
        if in_content:
            result.findings[version.id] = in_content
        if in_path:
            result.path_findings[version.id] = [replace(finding, field="path") for finding in in_path]
        if any(finding.erase for finding in [*in_content, *in_path]):
            result.redact.append(version.id)

    def _rewrite_head(self, result: MemoryResult) -> None:
        head = result.head
        if head is None:
            return
        if head.id in result.theirs:
            result.delete = True
            return
        chosen = [finding for finding in result.findings.get(head.id, []) if finding.erase]
        if chosen:
            spans = [span for finding in chosen if not finding.part for span in finding.spans]
            parts = [
                each for finding in chosen if finding.part for each in _removable(finding.part, head.content)
            ]
            result.content = fit(
                lambda marker: rewrite(head.path, head.content, replace=spans, remove=parts, marker=marker),
                _CONTENT_BYTES,
            )
        in_path = result.path_findings.get(head.id, [])
        if any(finding.erase for finding in in_path):
            result.path = FieldText("path", "path", head.path, in_path).cleaned()

    def store(self, store: Store) -> StoreResult:
        texts = {"store name": store.name, "description": store.description}
        found, new, metadata = self._details(texts, store.metadata, self.store_setting(store.id, store.id))
        whole = self.whole_store(store.id)
        shared = self.dossier.shared_stores.get(store.id, "")
        return StoreResult(store, whole, found, new["store name"], new["description"], metadata, shared)

    def session(self, session: Session) -> SessionResult:
        settings = [self.store_setting(store_id, session.id) for store_id in session.store_ids]
        telling = [each for each in settings if each.claim or each.foreign is not None]
        setting = Setting(session.id)
        if len(telling) == 1:
            setting = replace(telling[0], awaits_deletion=False)
        found, new, metadata = self._details({"title": session.title}, session.metadata, setting)
        return SessionResult(session, found, new["title"], metadata)

    def _details(
        self, texts: Mapping[str, str], metadata: Mapping[str, str], setting: Setting
    ) -> tuple[list[Finding], dict[str, str], dict[str, str]]:
        """The findings, the new texts and the new metadata. A pair whose key names them is dropped."""
        labelled = [*texts.items(), *metadata.items()]
        likely = self.likely_values([*labelled, *(("key", key) for key in metadata)])
        is_cleaned = setting.place in self.dossier.cleaned_details
        if not (is_cleaned or any(page.hits or page.guesses for page in likely)):
            return [], dict(texts), dict(metadata)
        pages = [self.page(text, label=label) for label, text in labelled]
        if setting.claim is None:
            setting = replace(setting, claim=_identified(pages))

        def read(label: str, name: str, text: str) -> FieldText:
            here = findings(self.page(text, label=label), replace(setting, place=f"{setting.place} {label}"))
            return FieldText(label, name, text, list(here))

        own = [read(label, label.removeprefix("store "), text) for label, text in texts.items()]
        values = [read(key, metadata_field(key), value) for key, value in metadata.items()]
        keys = [read("key", "metadata key", key) for key in metadata]
        kept = [value for key, value in zip(keys, values, strict=True) if key.cleaned() == key.text]
        every = [*own, *values, *keys]
        has_mention = any(finding.erase for text in every for finding in text.findings)
        if has_mention or is_cleaned:
            store = self.dossier.stores.get(setting.place)
            are_theirs = "title" in texts or (store is not None and store.verdict == Verdict.SURE)
            self._ask_about_the_rest([*own, *kept], setting, are_theirs=are_theirs)
        return (
            [replace(finding, field=text.name) for text in every for finding in text.findings],
            {text.label: text.cleaned() for text in own},
            {text.label: text.cleaned() for text in kept},
        )

    def _ask_about_the_rest(self, texts: list[FieldText], setting: Setting, *, are_theirs: bool) -> None:
        for text, passage in list(FieldQuestions(self.page, setting, are_theirs=are_theirs).passages(texts)):
            if not (setting.awaits_deletion and passage.is_open):
                text.findings.append(passage)


def _identified(pages: list[Page]) -> Claim | None:
    """What the labelled identifiers among a store's or a session's details say about the names there."""
    labelled = [page for page in pages if label_kind(page.source.label or "")]
    if any(hit.is_anchored and hit.kind in UNIQUE for page in labelled for hit in page.hits):
        return Claim(Verdict.SURE, "beside an identifier")
    names_another = any(page.other_names((0, len(page.text))) for page in pages)
    if not names_another and any(
        page.is_foreign(detail) for page in labelled for detail in page.details((0, len(page.text)))
    ):
        return Claim(Verdict.OTHER, "it has a different id or e-mail address")
    return None


def _removable(part: Part, text: str) -> list[Part]:
    """A record that is a whole block of data, or that scripts expect under its key, is emptied instead."""
    if part.kind != PartKind.RECORD or part.stands_alone:
        return [part]
    is_line = not part.is_entry and text[part.end - 1] == "\n" or part.end == len(text)
    if (part.is_entry and not label_kind(text[slice(*part.head)])) or (not part.is_entry and is_line):
        return [part]
    return part.children
