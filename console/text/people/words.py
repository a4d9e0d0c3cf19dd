"""The vocabulary by which names, labels and roles are recognised."""

import re
import tomllib
from importlib.resources import files

from console.text.matching import search_form

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _LISTS[name].split())


MALE = _listed("male_names", "male_titles", "male_relations")
FEMALE = _listed("female_names", "female_titles", "female_relations")
GIVEN_NAMES = _listed("male_names", "female_names", "unisex_names")
EVERYDAY_NAMES = _listed("everyday_names")
PLAIN_GIVEN_NAMES = GIVEN_NAMES - EVERYDAY_NAMES
NICKNAMES = {name: frozenset(short.split()) for name, short in _LISTS["nicknames"].items()}
TITLES = _listed("male_titles", "female_titles", "other_titles")
ACTIONS = _listed("actions")
PARTICLES = _listed("particles")
COMPANIES = _listed("companies")
SUBJECTS = _listed("subjects")
NAME_PARTS = _listed("name_parts")
GIVEN_KEYS = _listed("given_keys")
FAMILY_KEYS = _listed("family_keys")
ID_WORDS = _listed("id_words")
EMAIL_WORDS = _listed("email_words")
PHONE_WORDS = _listed("phone_words")
ADDRESS_WORDS = _listed("address_words")
QUALIFIERS = _listed("qualifiers")
WORK_WORDS = _listed("work_words")
ROLES = _listed("roles")
LOOSE_ROLES = _listed("loose_roles")
WORK_TOPICS = _listed("work_topics")
THIRD_PARTIES = _listed("third_parties")
STAFF = _listed("staff")
ROLE_MAILBOXES = _listed("role_mailboxes")
PRODUCTS = _listed("products")
PROFILE_FILES = _listed("profile_files")
ARTICLES = _listed("articles")
COMMON = _listed("common", "subjects", "roles", "third_parties") | TITLES
# Words that tell nothing about a person but that someone was in touch.
FILLERS = _listed("common", "subjects", "roles", "fillers") | EMAIL_WORDS | PHONE_WORDS | ID_WORDS
OPENERS = _listed("openers", "actions", "subjectless")
ROUTINE = _listed("routine")
# Two capitalised words are no name if one of them is among these.
ORDINARY = (_listed("ordinary") | FILLERS | ROUTINE | OPENERS) - GIVEN_NAMES
TOPIC_KEYS = _listed("topic_keys")
SETTING_KEYS = _listed("setting_keys")
SETTING_VALUES = _listed("setting_values")
COUNTERS = _listed("counters")
SUBJECTLESS = _listed("subjectless")
RELATIONS = _listed("male_relations", "female_relations", "other_relations")
ORGANISATIONS = _listed("companies", "organisations")
_PRIVATE_WORDS = _listed("private_words")
_PRIVATE_STEMS = re.compile("|".join(sorted(_listed("private_stems"))))
_PRONOUNS = dict.fromkeys(_listed("male_pronouns"), "m") | dict.fromkeys(_listed("female_pronouns"), "f")
_GERMAN = _listed("german")
_ENGLISH = _listed("english")


def letters(text: str) -> str:
    """The letters and digits of a text, without case, accents or escapes."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return search_form(text).rpartition(" ")[2]


def words(text: str) -> list[str]:
    """The words of a label or phrase, so that `customerId` and `Customer ID` are the same."""
    divided = text if text.islower() else _CAMEL.sub(" ", text)
    if divided.isascii():
        return _WORD.findall(divided.lower())
    return [letters(word) for word in _WORD.findall(divided)]


def gender_of(word: str) -> str:
    """What a title, a given name or a relation suggests: `m`, `f` or nothing."""
    if word in MALE:
        return "m"
    return "f" if word in FEMALE else ""


def pronoun_gender(word: str) -> str:
    return _PRONOUNS.get(word, "")


def is_private(text: str) -> bool:
    """Whether a text speaks of somebody's health, money, beliefs or the like."""
    found = words(text)
    return not _PRIVATE_WORDS.isdisjoint(found) or _PRIVATE_STEMS.search(" ".join(set(found))) is not None


def is_personal(text: str) -> bool:
    """Whether it speaks of such matters, or of somebody's family."""
    return is_private(text) or not RELATIONS.isdisjoint(words(text))


def is_german(text: str) -> bool:
    found = words(text)
    return sum(word in _GERMAN for word in found) > sum(word in _ENGLISH for word in found)


def is_profile(path: str) -> bool:
    """Whether a memory is named like the description of one person, as `profile.md` is."""
    name = path.rpartition("/")[2]
    found = set(words(name.rpartition(".")[0] or name))
    return not found.isdisjoint(PROFILE_FILES) and found <= PROFILE_FILES | {"info", "details", "data"}


def label_kind(label: str) -> str:
    """What a label calls its value, if it is the subject's own: name, id, email, phone or address."""
    found = set(words(label))
    if found in ({"from"}, {"von"}):
        return "name"
    rest = found - SUBJECTS - QUALIFIERS
    if rest & EMAIL_WORDS and rest <= EMAIL_WORDS | ADDRESS_WORDS | WORK_WORDS:
        return "email"
    if rest & PHONE_WORDS and rest <= PHONE_WORDS | {"nummer"}:
        return "phone"
    if rest and rest <= ADDRESS_WORDS:
        return "address"
    if found & ID_WORDS and found <= ID_WORDS | SUBJECTS and found - {"id", "no", "nr", "number", "ref"}:
        return "id"
    # `last name` is a name, and `last customer` is not.
    if found and (
        found <= SUBJECTS or found <= SUBJECTS | NAME_PARTS and ("name" in found or found <= NAME_PARTS)
    ):
        return "name"
    return ""
