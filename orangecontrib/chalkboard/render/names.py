"""Shortening names for a screen that lacks the room. No two are ever made the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

#: The lengths that are tried in turn.
LENGTHS = (120, 80, 60, 48, 40, 34, 28, 24, 21, 18, 16, 14, 12, 10, 8, 6)
_BETWEEN_WORDS = re.compile(r"[ _\u00a0]+|(?<=[a-z])(?=[A-Z\d])")


def shortened(texts: Iterable[str], most: int) -> dict[str, str]:
    """Each loses its middle or, among others that start alike, the words that they share."""
    tail, alike = most // 3, defaultdict(list)
    short = {text: text for text in texts}
    for text in short:
        if len(text) > most + 1:
            short[text] = f"{text[: most - tail - 1]}…{text[-tail:]}"
            alike[text[: most - tail - 1]].append(text)
    for group in alike.values():
        words = [_BETWEEN_WORDS.split(text) for text in group]
        shared = set.intersection(*map(set, words))
        for text, own in zip(group, words, strict=True):
            if telling := [word for word in own if word not in shared]:
                short[text] = _packed(text, telling, most)
    uses = Counter(short.values())
    return {text: cut if uses[cut] == 1 else text for text, cut in short.items()}


def _packed(text: str, words: list[str], most: int) -> str:
    """As much of the start as there is room for, and these words. A figure is never cut."""
    each = max((most - 1) // len(words) - 1, 3)
    kept = "…".join(word if re.search(r"\d", word) else word[:each] for word in words)
    start = text[: max(min(most - len(kept) - 2, text.index(words[0])), 0)]
    return f"{start}…{kept}" + "…" * (not text.endswith(kept))


def fitted(texts: list[str], fits: Callable[[int, str], bool]) -> list[str]:
    """Each as long as `fits` allows, which is given its place in the list."""
    found, cramped = list(texts), [i for i, text in enumerate(texts) if not fits(i, text)]
    for most in LENGTHS:
        if not cramped:
            break
        short = shortened(texts, most)
        owners = dict(zip(found, texts, strict=True))
        for i in cramped:
            cut = short[texts[i]]
            if len(cut) < len(found[i]) and owners.get(cut, texts[i]) == texts[i]:
                found[i] = cut
        cramped = [i for i in cramped if not fits(i, found[i])]
    return found
