"""Keeps the translations in step with the source. docs/translating.md is the translator's page.

scripts/translate          merges new sentences into every catalogue, and lists what each lacks
scripts/translate TAG      does the same, and first starts a catalogue for that language
"""

import ast
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from gettext import c2py
from io import BytesIO
from pathlib import Path
from typing import Any

from babel import UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import PoFileError, read_po, write_po

from basepyramid_server.languages.language import (
    ENGLISH_TAG,
    MILLION,
    SERVER_ONLY,
    forms_of,
    locale_of,
    placeholders,
)
from basepyramid_server.languages.offered import FOLDER

ROOT = Path(__file__).resolve().parent.parent
PYTHON = (ROOT / "protocol", ROOT / "server")
BROWSER = ROOT / "server/basepyramid_server/web"
NOTE = "Translators:"  # a comment that starts so, just above a call, is copied to the catalogues
# Babel is shown only the literals at the start of each call: it would look for more in the values.
_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_BROWSER_CALL = re.compile(
    rf"// {NOTE}.*|(?<![\w.$])t\((?:\s*({_LITERAL})(?:,\s*({_LITERAL}))?(?=\s*[,)]))?"
)
# Babel takes any first and last character for quotation marks, and would drop them.
_WHOLE_LINE = re.compile(r'|#.*|(?:msg\w+(?:\[\d+\])?\s+)?".*"')


class Unreadable(Exception):
    """A catalogue that its translator must mend before it can be rewritten."""


class NotLiteral(Exception):
    """A call of `t` whose sentence cannot be listed."""


@cache
def template() -> Catalog:
    """Gives every sentence of the source, with no translations."""
    found: dict[str, Message] = {}
    browser = [
        one for file in sorted(BROWSER.rglob("*.js")) for one in _extract("javascript", file)
    ]
    files = sorted(file for folder in PYTHON for file in folder.rglob("*.py"))
    server = [one for file in files for one in _extract("python", file)]
    for calls, marks in ((browser, []), (server, [SERVER_ONLY])):
        for forms, notes in calls:
            message = found.setdefault(forms[0], Message(forms[0], auto_comments=marks))
            if len(forms) > 1:
                message.id = tuple(forms)
            message.auto_comments += [note for note in notes if note not in message.auto_comments]
    catalogue = Catalog()
    for message in found.values():
        catalogue.add(message.id, auto_comments=message.auto_comments)
    return catalogue


def _extract(method: str, file: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Gives the forms and the notes of each call of `t` in a file."""
    calls = _python_calls(file) if method == "python" else _browser_calls(file)
    source = BytesIO("\n".join(calls).encode())
    keywords = {"one": (1,), "two": (1, 2)}
    for _, forms, notes, _ in extract(method, source, keywords, [NOTE], strip_comment_tags=True):
        yield forms_of(forms), notes


def _browser_calls(file: Path) -> Iterator[str]:
    for found in _BROWSER_CALL.finditer(file.read_text(encoding="utf-8")):
        if found[0].startswith("//"):
            yield found[0]
        elif found[1]:
            yield f"two({found[1]}, {found[2]});" if found[2] else f"one({found[1]});"
        else:
            raise NotLiteral(f"{file}: a call of t() does not begin with a whole literal.")


def _python_calls(file: Path) -> Iterator[str]:
    text = file.read_text(encoding="utf-8")
    for call in ast.walk(ast.parse(text)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "t":
            if not all(isinstance(form, ast.Constant) for form in call.args):
                raise NotLiteral(f"{file}:{call.lineno}: t() is given what is not a literal.")
            if (above := text.splitlines()[call.lineno - 2].strip()).startswith(f"# {NOTE}"):
                yield above
            forms = ", ".join(map(ast.unparse, call.args))
            yield f"two({forms})" if len(call.args) == 2 else f"one({forms})"


def read(file: Path) -> Catalog:
    try:
        text = file.read_text(encoding="utf-8-sig")
        for number, line in enumerate(text.split("\n"), start=1):
            if not _WHOLE_LINE.fullmatch(line.strip()):
                raise Unreadable(f'Line {number} needs its text between two " marks: {line}')
        return read_po(BytesIO(text.encode()), abort_invalid=True)
    except UnicodeDecodeError:
        raise Unreadable("Save it as UTF-8.") from None
    except PoFileError as error:
        raise Unreadable(f"Line {error.lineno + 1} is out of place: {error.line}") from None


def write(catalogue: Catalog, file: Path) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel guesses at formats, and takes "50% of" for one
    with file.open("wb") as out:
        write_po(out, catalogue, 100, no_location=True, sort_output=True, ignore_obsolete=True)


def start(tag: str) -> Catalog:
    locale = locale_of(tag)
    heading = f"# Base Pyramid in {locale.english_name}."
    nobody = dict.fromkeys(("msgid_bugs_address", "last_translator", "language_team"), "none")
    about: dict[str, Any] = {"project": "basepyramid", "version": "1", **nobody}
    return Catalog(
        locale, header_comment=heading, revision_date=datetime.now(UTC), fuzzy=False, **about
    )


def merge(catalogue: Catalog) -> None:
    """Adds the source's new sentences, and drops those that it no longer has."""
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)


def untranslated(catalogue: Catalog) -> list[Message]:
    return [one for one in catalogue if one.id and (one.fuzzy or not all(forms_of(one.string)))]


def numbers_by_form(catalogue: Catalog) -> dict[int, list[int]]:
    form_number = c2py(catalogue.plural_expr)
    numbers: dict[int, list[int]] = {}
    for n in (*range(1000), MILLION):
        numbers.setdefault(form_number(n), []).append(n)
    return numbers


def faults(catalogue: Catalog) -> Iterator[str]:
    """Describes each wrong placeholder and plural form. A missing translation is no fault."""
    numbers = numbers_by_form(catalogue)
    if not catalogue.locale:
        yield "Its header names no known language."
        return
    kinds = [
        {catalogue.locale.plural_form(n) for n in some if n < MILLION} for some in numbers.values()
    ]
    if sorted(numbers) != list(range(catalogue.num_plurals)) or max(map(len, kinds)) > 1:
        yield "Its header's Plural-Forms are not those of its language."
        return
    for message in catalogue:
        english, forms = forms_of(message.id), forms_of(message.string)
        if not (message.id and any(forms)):
            continue
        if len(forms) != (catalogue.num_plurals if len(english) > 1 else 1) or not all(forms):
            yield f"{english[0]!r} does not have each of the language's plural forms."
            continue
        for at, form in enumerate(forms):
            wanted, given = placeholders(*english), placeholders(form)
            # A form for just one number can spell it out. Russian's first is also for 21.
            if len(english) > 1 and len(numbers[at]) == 1 and numbers[at] != [MILLION]:
                given |= wanted & {"count"}
            if given != wanted or re.search(r"[{}]", re.sub(r"\{\w+\}", "", form)):
                names = ", ".join(f"{{{name}}}" for name in sorted(wanted)) or "no placeholder"
                yield f"{form!r} should have {names}."


def main(new_tags: list[str]) -> int:
    for typed in new_tags:
        language, *rest = typed.replace("_", "-").split("-")
        tag = "-".join([language.lower(), *rest])
        if tag == ENGLISH_TAG:
            sys.exit("English needs no catalogue: its sentences are in the source.")
        try:
            if not (FOLDER / f"{tag}.po").exists():
                write(start(tag), FOLDER / f"{tag}.po")
        except (ValueError, UnknownLocaleError):
            sys.exit(f"{typed} is not a language's tag, such as fr or pt-BR.")
    has_faults = False
    for file in sorted(FOLDER.glob("*.po")):
        try:
            merge(catalogue := read(file))
        except Unreadable as fault:
            has_faults = True
            print(f"{file.relative_to(ROOT)}:\n  WRONG: {fault}")
            continue
        write(catalogue, file)
        missing = untranslated(catalogue)
        print(f"{file.relative_to(ROOT)}: {len(missing)} of {len(catalogue)} untranslated")
        for message in missing:
            print(f"    {forms_of(message.id)[0]}")
        for at, some in sorted(numbers_by_form(catalogue).items()) if missing else ():
            print(f"  msgstr[{at}] is for numbers such as {', '.join(map(str, some[:4]))}.")
        for wrong in faults(catalogue):
            has_faults = True
            print(f"  WRONG: {wrong}")
    return has_faults


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
