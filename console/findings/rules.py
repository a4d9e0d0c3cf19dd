"""Saving and deleting rules, and taking an erased person out of them."""

from django.db.models import F
from django.utils import timezone

from console import audit_log
from console.db.transactions import write_transaction
from console.findings import custom
from console.findings.policy import REMOVABLE
from console.findings.roles import require
from console.mirror import purge
from console.models import Finding, Role, Rule, Scan, User
from console.models.findings import CUSTOM, Action
from console.plans.draft import Invalid
from console.plans.step_runner import refusal

MOST_RULES = 200
MOST_CUSTOM_RULES = 50
MOST_WORDS = 500
_LONGEST_WORD = 200
_ERASURE = "system:erasure"


def check(rule: Rule) -> None:
    """Raises `Invalid` if the rule could not work."""
    if rule.action == Action.REMOVE and rule.kind not in REMOVABLE:
        raise Invalid(
            "Remove is only for what a checksum or a vendor's prefix proves: secrets, cards and IBANs."
        )
    if rule.kind != CUSTOM:
        if rule.words or rule.pattern:
            raise Invalid(
                "Words and patterns belong to the kind “Own word or pattern”. Choose it, or clear them."
            )
    elif bool(rule.words) == bool(rule.pattern):
        raise Invalid("Give either a list of words or a pattern.")
    elif rule.words:
        _check_words(rule.word_list)
    else:
        _check_pattern(rule.pattern)


def _check_words(words: list[str]) -> None:
    if len(words) > MOST_WORDS:
        raise Invalid(f"A list has at most {MOST_WORDS} words or phrases. Split it into several rules.")
    if any(len(word) > _LONGEST_WORD for word in words):
        raise Invalid(f"A word or phrase has at most {_LONGEST_WORD} characters. Put one on each line.")


def _check_pattern(pattern: str) -> None:
    try:
        compiled = custom.compile_pattern(pattern)
    except custom.BadPattern as error:
        raise Invalid(
            f"RE2 cannot read this pattern: {error}. It has no lookaround or backreferences."
        ) from None
    if compiled.search(""):
        raise Invalid("This pattern also matches nothing at all. Make it require at least one character.")


def save(rule: Rule, *, by: User) -> None:
    check(rule)
    with write_transaction():
        old = Rule.objects.filter(id=rule.id).first()
        _require_role(by, rule, old)
        _check_room(rule)
        rule.actor = by.actor
        rule.saved_at = timezone.now()
        rule.save(force_update=old is not None)
        _apply(old, rule)
    _log(by.actor, "change_rule" if old else "create_rule", rule)


def delete(rule: Rule, *, by: User) -> None:
    _require_role(by, rule)
    _delete(rule, actor=by.actor)


def pause_of(rule: Rule) -> str:
    """Why a Remove rule only alerts for now, if it does."""
    if rule.action != Action.REMOVE:
        return ""
    return refusal(rule.actor, Role.ADMIN) or ""


def forget_erased(matches: purge.Matches) -> None:
    """Takes the words that match out of every list. A rule whose pattern or scope matches is deleted."""
    for rule_id in Rule.objects.values_list("id", flat=True):
        with write_transaction():
            rule = Rule.objects.filter(id=rule_id).first()
            if rule:
                _forget_in(rule, matches)


def _forget_in(rule: Rule, matches: purge.Matches) -> None:
    kept = [word for word in rule.word_list if not matches(word)]
    # A pattern spells an address as `ann\.lee@example\.com`, and may begin a name with `\b`.
    literal = rule.pattern.replace("\\b", " ").replace("\\s", " ").replace("\\", "")
    is_named = any(matches(text) for text in (*rule.conditions, rule.pattern, literal) if text)
    if is_named or (rule.words and not kept):
        _delete(rule, actor=_ERASURE)
        purge.owe_scrub()
    elif kept != rule.word_list:
        old = Rule.objects.get(id=rule.id)
        rule.words = "\n".join(kept)
        rule.save()
        _apply(old, rule)
        purge.owe_scrub()
        _log(_ERASURE, "change_rule", rule)


def _require_role(by: User, *rules: Rule | None) -> None:
    require(by, Role.COMPLIANCE)
    if any(rule and rule.action == Action.REMOVE for rule in rules):
        require(by, Role.ADMIN)


def _check_room(rule: Rule) -> None:
    others = Rule.objects.exclude(id=rule.id)
    if others.count() >= MOST_RULES:
        raise Invalid(f"There can be at most {MOST_RULES} rules.")
    if rule.kind == CUSTOM and others.filter(kind=CUSTOM).count() >= MOST_CUSTOM_RULES:
        raise Invalid(f"There can be at most {MOST_CUSTOM_RULES} rules with words or a pattern.")
    if any(_subject(other) == _subject(rule) for other in others.filter(kind=rule.kind)):
        raise Invalid("There is a rule for this kind and scope already. Change that one.")


def _subject(rule: Rule) -> tuple[str, ...]:
    return rule.words, rule.pattern, rule.store_name, rule.store_metadata, rule.path


def _delete(rule: Rule, *, actor: str) -> None:
    with write_transaction():
        Rule.objects.filter(id=rule.id).delete()
        _apply(rule, None)
    _log(actor, "delete_rule", rule)


def _apply(old: Rule | None, new: Rule | None) -> None:
    """Has the findings looked for, or judged, again."""
    kinds = {rule.kind for rule in (old, new) if rule}
    if _sought(old) != _sought(new):
        if new and new.kind == CUSTOM:
            # The old findings stay until the rescan replaces them, so that those it finds again are no news.
            Scan.objects.update(last_text_id=0)
        elif old:
            Finding.objects.filter(kind=CUSTOM, rule=old.id).delete()
    Finding.objects.filter(kind__in=kinds).update(stale=True, to_remove=False)
    # A change to one rule can put old text under another, and Remove is only for what appears afterwards.
    Rule.objects.filter(kind__in=kinds).update(since=timezone.now())
    Scan.objects.get_or_create(id=1, defaults={"rules": "", "last_text_id": 0})
    Scan.objects.update(revision=F("revision") + 1)
    if old:
        purge.owe_routine_scrub()


def _sought(rule: Rule | None) -> tuple[str, str]:
    if rule is None:
        return "", ""
    return rule.words, rule.pattern


def _log(actor: str, action: str, rule: Rule) -> None:
    audit_log.record(actor, action, target=rule.id, detail=f"{rule.kind}: {Action(rule.action).label}")
