"""Seeded generators of awkward text."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


def texts_of(*parts: str) -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(parts), max_size=25).map("".join)


awkward_texts = texts_of(
    "a", "b", "word", " ", "\n", "\n", "\r\n", "\r", "\0", "\ufffd", "\ufeff", "\u2028", "字"
)
repetitive_lines = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=8)
