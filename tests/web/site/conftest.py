import pytest

from tests.web.support import DESKTOP, PHONE


@pytest.fixture(params=["desktop", "phone"])
def page(request, browsers):
    """Each test runs with a mouse, and at 390 px with touch."""
    browsers.excuse("status of 422")
    is_phone = request.param == "phone"
    return browsers.open(PHONE if is_phone else DESKTOP, has_touch=is_phone)
