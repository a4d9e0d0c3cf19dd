"""Shows matches as ⟦brackets⟧ in the text, so that a case is one readable line."""

from console.text.matching import Matcher, for_erasure, search_form, search_symbols


def passes_prefilter(matcher: Matcher, *texts: str) -> bool:
    form = " ".join(map(search_form, texts))
    symbols = "".join(map(search_symbols, texts))
    if len(matcher.rules) == 1 and not set(matcher.rules[0].symbols) <= set(symbols):
        return False
    return any(all(key in form for key in keys) for keys in matcher.keys)


def marked(matcher: Matcher, text: str) -> str:
    assert passes_prefilter(matcher, text) or not matcher.matches(text)
    for start, end in reversed(matcher.spans(text)):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    return text


def unmarked(text: str) -> str:
    return text.replace("⟦", "").replace("⟧", "")


def found(term: str, text: str) -> str:
    return marked(for_erasure([term]), unmarked(text))


def hidden(text: str) -> str:
    return "".join(chr(0xE0000 + ord(char)) for char in text)
