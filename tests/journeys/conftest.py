from tests.desktop.conftest import in_utc  # noqa: F401
