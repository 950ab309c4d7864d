"""One language: its catalogue, and how a sentence is written in it.

Babel is imported, and a catalogue read, only when somebody first needs that language.
"""

import gettext
import re
from collections.abc import Callable
from datetime import date
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from typing import TYPE_CHECKING, Any

from basepyramid_protocol.sentences import Sentence

if TYPE_CHECKING:
    from babel import Locale
    from babel.messages import Catalog, Message

ENGLISH_TAG = "en"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
MILLION = 1_000_000  # some languages have a plural form for it alone
SERVER_ONLY = "Written by the server."  # a note on each sentence that no browser need download


def forms_of(text: Any) -> list[str]:
    """Gives a catalogue's one string, or its plural forms, as a list."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def placeholders(*forms: str) -> set[str]:
    return {name for form in forms for name in PLACEHOLDER.findall(form)}


def locale_of(tag: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-")
    except UnknownLocaleError:  # a region that has no customs of its own
        return Locale.parse(tag.partition("-")[0])


class Language:
    """A sentence with no usable translation is written in English."""

    def __init__(self, tag: str, po_file: bytes = b"") -> None:
        self.tag, self._po_file = tag, po_file
        self.version = sha256(po_file).hexdigest()[:12]

    def write(self, value: object) -> str:
        """Gives a sentence, or one of its values, as text. Other text is left as it is."""
        if self.tag == ENGLISH_TAG:
            return str(value)
        if isinstance(value, Sentence):
            return self._sentence(value)
        if isinstance(value, date):
            from babel.dates import format_date

            return format_date(value, "long", self._locale)
        if isinstance(value, float) or (isinstance(value, int) and abs(value) >= 10_000):
            from babel.numbers import format_decimal

            return format_decimal(value, locale=self._locale)
        return str(value)

    def look_up(self, words: str) -> str:
        """Translates a few plain words, without the cost of reading the whole catalogue."""
        entry = rb'^msgid "%s"\s+msgstr "(.+)"' % re.escape(words.encode())
        found = re.search(entry, self._po_file, re.MULTILINE)
        return found[1].decode(errors="replace") if found else words

    def for_browser(self) -> dict[str, Any]:
        """Gives what web/ui/sentences.js needs. It knows plurals by their names in `Intl`."""
        # Only fractions are "other" in some languages, where they take the form that 2 does.
        whole = (MILLION, *range(200, -1, -1))
        examples = {"other": 2} | {self._locale.plural_form(n): n for n in whole}
        return {
            "language": self.tag,
            "plurals": {name: self._form_number(n) for name, n in examples.items()},
            "sentences": {
                source: message.string
                for source, message in self._messages.items()
                if SERVER_ONLY not in message.auto_comments
            },
        }

    def _sentence(self, sentence: Sentence) -> str:
        values, form = sentence.values, sentence.source
        if message := self._messages.get(form):
            forms, count = forms_of(message.string), values.get("count")
            form = forms[self._form_number(count) if len(forms) > 1 and type(count) is int else 0]
        elif PLACEHOLDER.sub("", form).strip():  # unlike what `joined` makes, it has words
            return str(sentence)
        if not placeholders(form) <= values.keys():
            return str(sentence)
        return PLACEHOLDER.sub(lambda found: self.write(values[found[1]]), form)

    @cached_property
    def _catalogue(self) -> "Catalog":
        from babel.messages.pofile import read_po

        return read_po(BytesIO(self._po_file), ignore_obsolete=True)

    @cached_property
    def _messages(self) -> dict[str, "Message"]:
        return {
            forms_of(message.id)[0]: message
            for message in self._catalogue
            if message.id
            and not message.fuzzy
            and all(forms := forms_of(message.string))
            and placeholders(*forms) <= placeholders(*forms_of(message.id))
        }

    @cached_property
    def _form_number(self) -> Callable[[int], int]:
        return gettext.c2py(self._catalogue.plural_expr)

    @cached_property
    def _locale(self) -> "Locale":
        return locale_of(self.tag)


ENGLISH = Language(ENGLISH_TAG)
