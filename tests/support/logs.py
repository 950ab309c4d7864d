"""Noticing exceptions that are logged rather than raised."""

import logging
from contextlib import contextmanager


class _Collector(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.records = []

    def emit(self, record):
        if record.exc_info:
            self.records.append(record)


@contextmanager
def logged_exceptions():
    logging.getLogger().addHandler(collector := _Collector())
    try:
        yield collector.records
    finally:
        logging.getLogger().removeHandler(collector)
