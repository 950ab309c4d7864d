"""Imports every feature, which declares its handlers, routes, deadlines and players' data."""

from importlib import import_module
from pkgutil import walk_packages

from basepyramid_server import features, rooms
from basepyramid_server.runtime.services import Services
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.database import Database


def services_with_features(settings: Settings, database: Database) -> Services:
    for package in (rooms, features):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    return Services(settings, database)
