"""This release's number. It heads a section of CHANGELOG.md."""

RELEASE = "0.4.0"
