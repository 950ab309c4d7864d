"""The catalogues, and how sentences are written from them. A missing translation is no failure."""

import pickle
from datetime import date

import pytest

from basepyramid_protocol.sentences import joined, t
from basepyramid_server.failure import CannotStart
from basepyramid_server.languages.language import SERVER_ONLY, Language
from basepyramid_server.languages.offered import FOLDER, Languages
from scripts import catalogues

CARDS = ("{count} card of {name}", "{count} cards of {name}")
RIGHT = ("{count} карта {name}", "{count} карты {name}", "{count} карт {name}")


def russian(*entries):
    catalogue = catalogues.start("ru")
    for source, translation in entries:
        catalogue.add(source, translation)
    return catalogue


@pytest.fixture
def language_of(tmp_path):
    def make(*entries):
        catalogues.write(russian(*entries), tmp_path / "ru.po")
        return Language("ru", (tmp_path / "ru.po").read_bytes())

    return make


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.po")), ids=lambda file: file.stem)
def test_placeholders_and_plural_forms_are_right(file):
    assert list(catalogues.faults(catalogues.read(file))) == []


@pytest.mark.parametrize(
    "entry",
    [
        ("{name} wins", "{nom} побеждает"),
        ("{name} wins", "Победа"),
        ("{name} wins", "{name} {name.real}"),
        (CARDS, RIGHT[:2]),
        (CARDS, (*RIGHT[:2], "")),
        (CARDS, ("Одна карта {name}", *RIGHT[1:])),  # it is also the form for 21
    ],
)
def test_a_wrong_translation_is_a_fault(entry):
    assert list(catalogues.faults(russian((CARDS, RIGHT), ("Untranslated", "")))) == []
    assert len(list(catalogues.faults(russian(entry)))) == 1


def test_another_languages_plural_rule_is_a_fault():
    catalogue = russian()
    catalogue.mime_headers = [("Plural-Forms", "nplurals=2; plural=(n != 1);")]
    assert len(list(catalogues.faults(catalogue))) == 1


@pytest.mark.parametrize("typed", [b"Jouer", b'"Jouer', b'"\xc9t\xe9"'])
def test_a_slip_in_a_text_editor_is_named_and_loses_nothing(tmp_path, monkeypatch, capsys, typed):
    monkeypatch.setattr(catalogues, "ROOT", tmp_path)
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    assert not catalogues.main(["FR"])
    assert "msgstr[2] is for numbers such as 2, 3" in capsys.readouterr().out
    file = tmp_path / "fr.po"
    slip = file.read_bytes().replace(b'msgid "Play"\nmsgstr ""', b'msgid "Play"\nmsgstr ' + typed)
    file.write_bytes(slip)
    assert catalogues.main([])
    assert "WRONG" in capsys.readouterr().out and file.read_bytes() == slip


def test_sentences_are_extracted_from_the_browser_the_games_and_the_server():
    found = catalogues.template()
    assert found["{count} empty seat."].id == ("{count} empty seat.", "{count} empty seats.")
    assert SERVER_ONLY not in found["Takes any pair, slowly."].auto_comments
    assert SERVER_ONLY in found["Say hello first."].auto_comments


@pytest.mark.parametrize("call", ["t(words)", 't("One " + more)', "t(`One ${more}`)"])
def test_a_sentence_that_cannot_be_listed_is_refused(tmp_path, call):
    (file := tmp_path / "page.js").write_text(call)
    with pytest.raises(catalogues.NotLiteral):
        list(catalogues._extract("javascript", file))


def test_plurals_numbers_dates_and_inner_sentences_follow_the_language(language_of):
    language = language_of((CARDS, RIGHT), ("Ace", "туз"), ("On {day}", "{day}"))
    written = [language.write(t(*CARDS, count=n, name=t("Ace"))) for n in (21, 3, 11, 20_000)]
    assert written == ["21 карта туз", "3 карты туз", "11 карт туз", "20\xa0000 карт туз"]
    assert language.write(t("On {day}", day=date(2030, 1, 16))).startswith("16 января 2030")
    both = pickle.loads(pickle.dumps(joined(" ", [t("Ace"), None, "Ace", "{count}"])))
    assert (both, language.write(both)) == ("Ace Ace {count}", "туз Ace {count}")
    assert language.for_browser()["plurals"] == {"one": 0, "few": 1, "many": 2, "other": 1}


def test_a_missing_or_broken_translation_is_english(language_of):
    language = language_of(("{name} wins", "{nom} побеждает"), ("Ace", "туз"))
    assert language.write(t("{name} wins", name="Ann")) == "Ann wins"
    assert language.write(t("Take the {rank}", rank=t("Ace"))) == "Take the Ace"
    assert list(language.for_browser()["sentences"]) == ["Ace"]


def test_the_first_offered_language_is_chosen_or_else_the_default():
    languages = Languages("es")
    wishes = [("de-AT",), ("xx", "RU", "de"), ("en-GB",), ("xx",), ("",), ()]
    assert [languages.choose(*tags).tag for tags in wishes] == ["de", "ru", "en", "es", "es", "es"]
    with pytest.raises(CannotStart, match="--language takes one of: en, "):
        Languages("xx")
