"""A generated language, and a browser tab that is driven in English but reads in another."""

import os
import re
from functools import cached_property
from pathlib import Path
from string import ascii_letters

from playwright.async_api import expect

from basepyramid_server.languages import offered
from basepyramid_server.languages.language import PLACEHOLDER, forms_of
from scripts import catalogues
from tests.support.tabs import Tab

# It is in Greek letters, as its dates and lists are. So any Latin word has bypassed it.
PSEUDO = "el-XA"
_GREEK = "αβςδεφγηιϳκλμνοπϙρστυνωχψζ"
_LETTERS = str.maketrans(ascii_letters, _GREEK + _GREEK.upper())
# Names of things, which every language leaves as they are.
KEPT = re.compile(
    r"Base Pyramid|Swift Otter|\b(?:CSV|JSON|QR|Chrome|Linux|macOS|Windows|Tab|Enter|Esc|cookie)\b"
)

# All that a page shows or reads out, but for codes and links.
TEXTS = """() => {
    const texts = [document.title];
    const isCode = (one) => one.closest("code, .address, noscript, [translate=no]:not(bdi)");
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        if (!isCode(walker.currentNode.parentElement)) texts.push(walker.currentNode.data.trim());
    }
    for (const name of ["aria-label", "aria-valuetext", "title", "alt", "placeholder"]) {
        const all = document.querySelectorAll(`[${name}]`);
        for (const one of all) texts.push(one.getAttribute(name));
    }
    return [...new Set(texts)];
}"""
# Right-to-left text that nothing keeps apart from its neighbours, whose numbers it would reorder.
UNISOLATED = """() => {
    const found = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const { data, parentElement: holder } = walker.currentNode;
        if (!/\\p{sc=Hebrew}/u.test(data) || holder.closest("option")) continue;
        const isAlone = holder.matches("bdi") && /^\\p{sc=Hebrew}+$/u.test(holder.textContent);
        if (!isAlone) found.push(`not isolated: ${holder.outerHTML.slice(0, 90)}`);
    }
    return found;
}"""
# The text that leaves the window or its own box, or is broken in the middle of a word.
MISFITS = """() => {
    const found = [];
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.documentElement;
    if (scrollWidth > clientWidth) found.push(`the page is ${scrollWidth} wide`);
    if (document.body.matches(".as-game") && scrollHeight > clientHeight) found.push("it scrolls");
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode, holder = node.parentElement, range = new Range();
        if (holder.closest(".unseen, code, .address, .card, svg, bdi, select")) continue;
        if (!holder.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
        for (const { 0: word, index } of node.data.matchAll(/\\p{L}{2,}/gu)) {
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            const parts = [...range.getClientRects()], at = range.getBoundingClientRect();
            const isSplit = new Set(parts.map(({ top }) => top)).size > 1;
            const isHyphenated = node.data[index - 1] === "\\u00ad";
            let fault = isSplit && !isHyphenated && "split";
            for (let box = holder; box && !fault; box = box.parentElement) {
                const { overflowX, display } = getComputedStyle(box);
                if (/auto|scroll/.test(overflowX) && !box.matches("dialog")) break;
                const isControl = box.matches("a, button, label, .box, body");
                const isBox = overflowX !== "visible" || isControl;
                if (!isBox || /inline$|contents/.test(display)) continue;
                const edge = box.getBoundingClientRect();
                if (edge.width < 2) break; // it is only read out
                if (at.left < edge.left - 1 || at.right > edge.right + 1) fault = "too wide";
                if (at.bottom > edge.bottom + 4 && !box.matches("body, dialog")) fault = "too tall";
            }
            if (fault) found.push(`${fault}: ${word} in ${holder.outerHTML.slice(0, 70)}`);
        }
    }
    return found;
}"""


def lengthened(english):
    """Gives a form in the generated language: each word is about a third longer."""

    def word(found):
        letters = found[0]
        return (
            letters if "{" in letters else (letters + "o" * (len(letters) // 3)).translate(_LETTERS)
        )

    return re.sub(r"\{\w+\}|[A-Za-z]+", word, english)


def offer_pseudo_language(folder, monkeypatch):
    """Nodes started after this offer it, beside the others."""
    catalogue = catalogues.start(PSEUDO)
    catalogues.merge(catalogue)
    for message in catalogue:
        if message.id:
            forms = tuple(map(lengthened, forms_of(message.id)))
            message.string = forms if message.pluralizable else forms[0]
    catalogues.write(catalogue, folder / f"{PSEUDO}.po")
    for file in offered.FOLDER.glob("*.po"):
        (folder / file.name).write_bytes(file.read_bytes())
    monkeypatch.setattr(offered, "FOLDER", folder)


class Reader(Tab):
    """Takes each label as it is in the source, and looks for its translation."""

    def __init__(self, tab, tag):
        super().__init__(tab.page, tab.origin)
        self.tag, self.faults = tag, []
        catalogue = catalogues.read(offered.FOLDER / f"{tag}.po")
        self._forms = {forms_of(one.id)[0]: forms_of(one.string) for one in catalogue if one.id}
        # A sentence that nobody has translated yet may be English.
        self._translated = {source for source, forms in self._forms.items() if all(forms)}
        self._pending = [
            _pattern(form)
            for one in catalogues.template()
            if one.id and forms_of(one.id)[0] not in self._translated
            for form in forms_of(one.id)
        ]

    def say(self, source):
        """Gives a pattern for the sentence, whatever its values are."""
        forms = self._forms[source] if source in self._translated else [source]
        return "|".join(map(_pattern, forms))

    def text(self, words):
        return super().text(re.compile(self.say(words)))

    def field(self, label):
        return self.page.get_by_label(re.compile(f"^(?:{self.say(label)})"))

    async def press(self, label):
        await self.tap(self.control(re.compile(f"^(?:{self.say(label)})")))

    async def unfold(self, summary):
        await super().unfold(re.compile(f"^(?:{self.say(summary)})$"))

    async def fill(self, label, words):
        await self.field(label).fill(words)
        await self.field(label).press("Enter")

    async def look(self, name, words=None):
        """Waits for the words, and notes in `faults` what is English, misfits or is reordered."""
        if words:
            await self.shows(words)
        await expect(self.page.locator("html")).to_have_attribute("lang", self.tag)
        if folder := os.environ.get("SCREENSHOTS"):
            await self.page.screenshot(path=Path(folder) / f"{self.tag}-{name}.png")
        english = [text for text in await self.page.evaluate(TEXTS) if self._is_english(text)]
        misfits, loose = await self.page.evaluate(MISFITS), await self.page.evaluate(UNISOLATED)
        self.faults += [(name, fault) for fault in (*english, *misfits, *loose)]

    def _is_english(self, text):
        if any(re.search(one, text) or re.escape(text) in one for one in self._pending):
            return False
        if self.tag in (PSEUDO, "ru"):
            codes = r"https?://\S+|\b[A-Z0-9]{4,}\b"
            return bool(re.search("[A-Za-z]{2}", re.sub(codes, "", KEPT.sub("", text))))
        # Spanish "Te has rendido" looks like "{name} has {left}", but is a translation too.
        english, own = self._whole_sentences
        return bool(english.fullmatch(text) and not own.fullmatch(text))

    @cached_property
    def _whole_sentences(self):
        """Gives one pattern for all the English sentences, and one for their translations."""
        english = [one for one in self._translated if _has_words(one)]
        own = [form for one in english for form in self._forms[one] if _has_words(form)]
        return [re.compile("|".join(map(_pattern, forms))) for forms in (english, own)]


def _has_words(form):
    return re.search(r"[^\W\d]{3}", PLACEHOLDER.sub("", form))


def _pattern(form):
    return ".+".join(map(re.escape, PLACEHOLDER.split(form)[::2]))
