"""The store: a driver for each database. Each package keeps its own queries, in a `storage` module."""

from topicsig.settings import Settings
from topicsig.store.database import Database

__all__ = ["Database", "open_store"]


def open_store(settings: Settings) -> Database:
    database: Database
    if settings.stack == "server":
        from topicsig.store.postgres import PostgresDatabase

        database = PostgresDatabase(settings)
    else:
        from topicsig.store.sqlite import SQLiteDatabase

        database = SQLiteDatabase(settings)
    try:
        database.migrate()
    except BaseException:
        database.close()
        raise
    return database
