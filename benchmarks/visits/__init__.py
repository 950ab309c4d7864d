"""Whole visits: a popular day, a school, a first page, an idle Home, and the memory they leave."""
