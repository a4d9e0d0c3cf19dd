"""Recognises erased text without keeping it. docs/data.md says what a fingerprint reveals."""

from .index import Index
from .key import Key
from .subject import Details, Recalled, Subject, texts_of

__all__ = ["Details", "Index", "Key", "Recalled", "Subject", "texts_of"]
