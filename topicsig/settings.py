"""Where a workspace lives."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import platformdirs

from topicsig.errors import TopicsigError


@dataclass(frozen=True)
class Settings:
    """Each field has a variable: `postgres_url` is `TOPICSIG_POSTGRES_URL`."""

    workspace: str = "default"
    home: Path = field(default_factory=lambda: platformdirs.user_data_path("topicsig"))
    postgres_url: str | None = field(default=None, repr=False)
    elasticsearch_url: str | None = field(default=None, repr=False)
    elasticsearch_user: str = "elastic"
    elasticsearch_password: str | None = field(default=None, repr=False)
    elasticsearch_api_key: str | None = field(default=None, repr=False)
    elasticsearch_ca_file: str | None = None
    elasticsearch_shards: int | None = None
    elasticsearch_replicas: int | None = None
    retry_seconds: int = 60

    def __post_init__(self) -> None:
        # The name becomes a schema, an index prefix and a folder, so it must be safe as all three.
        if not re.fullmatch(r"(?!pg_|public$|information_schema$)[a-z0-9][a-z0-9_-]{0,62}", self.workspace):
            raise TopicsigError(
                f"{self.workspace!r} cannot name a workspace. Set TOPICSIG_WORKSPACE to at most 63 "
                "lower-case letters, digits, '_' or '-', and not to a schema of PostgreSQL's own."
            )
        if key := self.elasticsearch_api_key:
            # It goes into a header, and the HTTP library's complaint about a bad one would quote it.
            object.__setattr__(self, "elasticsearch_api_key", key := key.strip())
            if not (key.isascii() and key.isprintable()):
                raise TopicsigError("TOPICSIG_ELASTICSEARCH_API_KEY must be the encoded key, on one line.")
        if bool(self.postgres_url) != bool(self.elasticsearch_url):
            raise TopicsigError(
                "Set both TOPICSIG_ELASTICSEARCH_URL and TOPICSIG_POSTGRES_URL to use the servers, "
                "or neither to use SQLite."
            )

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ, **overrides: Any) -> Self:
        values: dict[str, Any] = {}
        for setting in fields(cls):
            variable = f"TOPICSIG_{setting.name.upper()}"
            if value := environment.get(variable, "").rstrip("\r\n"):  # a file of variables may have Windows line ends
                numeric = setting.type in (int, int | None)
                if numeric and not value.isdecimal():
                    raise TopicsigError(f"{variable} must be a whole number, not {value!r}.")
                values[setting.name] = int(value) if numeric else value
        return cls(**values | overrides)

    @property
    def stack(self) -> str:
        return "server" if self.postgres_url else "embedded"

    @property
    def folder(self) -> Path:
        """The embedded stack's files."""
        return Path(self.home).expanduser().absolute() / self.workspace
