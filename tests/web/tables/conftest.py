import pytest

from tests.web.support import PHONE


@pytest.fixture(params=["desktop", "phone"])
def page(request, browsers):
    """Each test of a table runs with a mouse, and again at 390 px with touch."""
    if request.param == "desktop":
        return browsers.open()
    return browsers.open(PHONE, has_touch=True, is_mobile=True)
