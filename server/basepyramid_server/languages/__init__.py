"""The translations: a gettext catalogue for each language, and the code that reads them."""
