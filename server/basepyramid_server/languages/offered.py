"""Which languages a server offers, and which of them a reader gets."""

from functools import cache
from pathlib import Path

from basepyramid_server.failure import CannotStart
from basepyramid_server.languages.language import ENGLISH, Language

FOLDER = Path(__file__).parent  # each TAG.po in it is a language


class Languages:
    def __init__(self, default: str) -> None:
        self.by_tag = _read(FOLDER)
        if (found := self._find(default)) is None:
            raise CannotStart(f"--language takes one of: {', '.join(self.by_tag)}.")
        self.default = found

    def choose(self, *wanted: str) -> Language:
        """Gives the first of these BCP 47 tags that is offered, or else the server's default."""
        return next(filter(None, map(self._find, wanted)), self.default)

    def in_each(self, *words: str) -> frozenset[str]:
        """Gives these plain words as every offered language has them."""
        return _in_each(tuple(self.by_tag.values()), words)

    def _find(self, wanted: str) -> Language | None:
        """Takes the very tag if it can, or else the same language from any region."""
        wanted = wanted.lower().replace("_", "-")
        for tag in sorted(self.by_tag, key=lambda tag: (tag.lower() != wanted, len(tag))):
            if tag.partition("-")[0] == wanted.partition("-")[0]:
                return self.by_tag[tag]
        return None


@cache
def _in_each(languages: tuple[Language, ...], words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(language.look_up(one) for language in languages for one in words)


@cache
def _read(folder: Path) -> dict[str, Language]:
    found = (Language(file.stem, file.read_bytes()) for file in sorted(folder.glob("*.po")))
    return {language.tag: language for language in (ENGLISH, *found)}
