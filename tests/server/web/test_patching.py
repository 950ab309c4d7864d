"""The patcher, and the function that writes sentences, in a real browser."""

from tests.support.tabs import PHONE

# Each round changes a random tree. Gives what went wrong, and how often each property was tried.
ROUNDS = """async (rounds) => {
    const { patch, VirtualElement } = await import("/source/ui/patch.js");
    let seed = 1;
    const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
    const h = (tag, traits, ...children) => new VirtualElement(tag, traits, children);
    const shuffled = (all) => all.map((one) => [below(999), one]).sort().map(([, one]) => one);
    const filler = (depth) => [
        () => null, () => false, () => 0, () => `<b>${below(3)}`,
        () => [filler(depth + 1), filler(depth + 1)],
        () => h(["i", "p"][below(2)], below(2) ? { title: below(3) } : {}, filler(depth + 1)),
    ][below(depth > 2 ? 4 : 6)]();
    const row = (key) => h("div", { key }, filler(0), h("input", { id: key }), filler(0));
    const tree = () => [filler(0), shuffled([..."abcdef"].filter(() => below(5))).map(row)];

    const live = document.body.appendChild(document.createElement("div"));
    const changes = new MutationObserver(() => {});
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    changes.observe(live, everything);
    const [faults, tried] = [[], { focus: 0, translation: 0 }];
    for (let round = 0; round < rounds; round++) {
        const field = shuffled([...live.querySelectorAll("input")])[0];
        field?.focus();
        if (field) field.value = `typed ${round}`;
        const from = seed;
        patch(live, tree());
        const fresh = document.createElement("div");
        seed = from;
        patch(fresh, tree());
        const copy = live.cloneNode(true);
        for (const font of copy.querySelectorAll("font")) font.replaceWith(font.title);
        if (copy.innerHTML !== fresh.innerHTML) faults.push([round, "differs from a fresh one"]);
        if (field && fresh.querySelector(`#${field.id}`)) {
            tried.focus++;
            const isKept = document.activeElement === field && field.value === `typed ${round}`;
            if (!isKept) faults.push([round, "lost the focus or what was typed"]);
        }
        const text = document.createTreeWalker(live, NodeFilter.SHOW_TEXT).nextNode();
        if (text && below(2)) {
            tried.translation++;
            text.replaceWith(Object.assign(document.createElement("font"), { title: text.data }));
        }
        changes.takeRecords();
        seed = from;
        patch(live, tree());
        if (changes.takeRecords().length) faults.push([round, "changed what was the same"]);
    }
    return [faults, tried];
}"""

SENTENCES = """async () => {
    const { t, list } = await import("/source/ui/sentences.js");
    const cards = (count) => t("{count} card left", "{count} cards left", { count });
    const marked = t("{name} beat {other}", { name: { tag: "bdi" }, other: "{name}" });
    return [cards(0), cards(1), cards(2), marked.filter(Boolean), list(["A", "B", "C"])];
}"""


async def test_patching_gives_a_fresh_page_and_keeps_focus_typing_and_translation(open_tab, node):
    tab = await open_tab(node, "/about", device=PHONE)
    faults, tried = await tab.evaluate_with_source(ROUNDS, 2000)
    assert faults == []
    assert min(tried.values()) > 500


async def test_a_sentence_takes_plurals_and_elements_and_never_reads_a_value(open_tab, node):
    tab = await open_tab(node, "/about")
    assert await tab.evaluate_with_source(SENTENCES) == [
        *("0 cards left", "1 card left", "2 cards left"),
        [{"tag": "bdi"}, " beat ", "{name}"],
        "A, B and C",
    ]
