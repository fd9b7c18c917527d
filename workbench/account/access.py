import time
from collections.abc import Callable
from functools import wraps

from allauth.account.authentication import get_authentication_records
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache

from workbench.access import user_of

View = Callable[[HttpRequest], HttpResponseBase]

FRESH_SECONDS = 15 * 60


def password_checked(view: View) -> View:
    """Workers often share a computer, so pages that move money or data ask for the password again.

    allauth's own decorator would shut out accounts that have no password, and would replay a stranger's POST
    once the owner gave theirs.
    """

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        user = user_of(request)
        is_fresh = any(time.time() - one["at"] < FRESH_SECONDS for one in get_authentication_records(request, user))
        if user.password and user.has_usable_password() and not is_fresh:
            return redirect_to_login(request.get_full_path(), "account_reauthenticate")
        return view(request)

    return never_cache(login_required(guarded))
