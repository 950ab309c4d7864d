"""Makes the name that stands in for a player's own. It is the same in every room."""

from zlib import crc32

# Stored results are shown under these, so neither list may change.
_QUALITIES = """
    Amber Azure Bold Brave Bright Calm Clever Coral Cosmic Daring Eager Gentle Golden Grand Happy
    Jade Jolly Keen Kind Lively Lucky Merry Mighty Nimble Noble Polar Quick Quiet Silver Sunny Swift
    Wise
""".split()  # noqa: SIM905
_ANIMALS = """
    Badger Bison Condor Crane Dolphin Eagle Falcon Finch Gecko Hare Heron Ibis Jaguar Koala Lemur
    Lynx Marten Moose Narwhal Orca Otter Owl Panda Penguin Puffin Raven Robin Seal Tiger Toucan Wren
    Zebra
""".split()  # noqa: SIM905


def generated_name(player: str) -> str:
    rest, animal = divmod(crc32(player.encode()), len(_ANIMALS))
    return f"{_QUALITIES[rest % len(_QUALITIES)]} {_ANIMALS[animal]}"
