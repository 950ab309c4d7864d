"""Writes the sentences that players read. Every one of them goes through `t`."""


def t(sentence: str, plural: str | None = None, /, **values: object) -> str:
    """Fills in a whole sentence's named placeholders.

    With `plural`, the value named `count` chooses between the two forms. Both must be literals at
    the call, so that they can be listed for translation.
    """
    form = sentence if plural is None or values["count"] == 1 else plural
    return form.format(**values)
