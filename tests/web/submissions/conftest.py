from tests.server.submissions.conftest import new_site

__all__ = ["new_site"]
