"""Who may reach each route of the site. A route that is not named here fails `test_access.py`."""

ANONYMOUS, WORKER, SUSPENDED, OTHER_ADMIN, OWNER = "anonymous", "worker", "suspended", "other admin", "owner"

NOBODY = frozenset()
MANAGERS = frozenset({OWNER})
ADMINS = MANAGERS | {OTHER_ADMIN}
# The owner also works in the campaign. A suspended worker still sees their record and pay, and why there is no work.
MEMBERS = frozenset({WORKER, SUSPENDED, OWNER})
SIGNED_IN = MEMBERS | {OTHER_ADMIN}
EVERYONE = SIGNED_IN | {ANONYMOUS}
# The route holds a secret, which is all that a visitor needs. With a wrong one nobody gets in.
WITH_THE_LINK = frozenset(EVERYONE | {"with the link"})

# Only the narrowest rule covers whole families, so a new route is either closed or has to be named.
FAMILIES = {"console/<int:campaign_id>/": MANAGERS, "api/v1/campaigns/<id:campaign>/": MANAGERS}


def _under(prefix, rule, *routes):
    return {prefix + route: rule for route in routes}


RULES = {
    **_under("", EVERYONE, "healthz", "readyz", "i18n/setlang/", "api/v1/schema/", "api/v1/docs/"),
    # Off unless the operator or the demo turns them on; the last is the API's "no such address".
    **_under("", NOBODY, "metrics", "demo/switch/", "api/v1/"),
    **_under("", ADMINS, "console/", "console/new/", "site/accounts/"),
    **_under(
        "",
        WITH_THE_LINK,
        "join/<slug:token>/",
        "site/admin/<slug:token>/",
        "audit/<slug:token>/",
        "audit/<slug:token>/<int:position>/",
        "prolific/<slug:key>/",
        "prolific/resume/<int:participation_id>/<slug:key>/",
    ),
    "": SIGNED_IN,
    **_under("account/", SIGNED_IN, "statement/", "statement.csv", "payout-details/", "tokens/", "data/", "data.json"),
    **_under("campaigns/<int:campaign_id>/", MEMBERS, "", "work/", "work/<slug:role>/", "translations/", "terms/"),
    # These name a row of the worker's own, which even the owner cannot reach here.
    "campaigns/<int:campaign_id>/contest/<uuid:lease>/": {WORKER},
    "api/v1/me/tokens/<id:token_id>/": {WORKER},
    # For Prolific participants, as the suspended worker is.
    "prolific/end/<int:campaign_id>/": {SUSPENDED},
    "api/v1/me/campaigns/<id:campaign>/finish-study/": {SUSPENDED},
    "api/v1/work/<id:campaign>/<slug:role>/next/": MEMBERS,
    **_under("api/v1/work/<id:campaign>/<slug:role>/", {WORKER}, "answer/", "skip/", "flag/", "contest/"),
    "api/v1/work/<id:campaign>/next/": MEMBERS,
    **_under("api/v1/work/<id:campaign>/", {WORKER}, "answer/", "skip/", "flag/", "contest/"),
    **_under("api/v1/me/campaigns/<id:campaign>/", MEMBERS, "translations/", "misses/", "earnings/"),
    **_under("api/v1/me/", SIGNED_IN, "", "campaigns/", "payout-details/", "statement/", "tokens/", "data/", "erase/"),
    **_under("api/v1/", SIGNED_IN, "campaigns/", "join/<slug:token>/"),
    # django-allauth's pages, which show a visitor nothing but their own account.
    **_under("accounts/", SIGNED_IN, "email/", "reauthenticate/", "password/change/", "password/set/", "3rdparty/"),
    **_under(
        "accounts/",
        EVERYONE,
        "login/",
        "logout/",
        "signup/",
        "inactive/",
        "confirm-email/",
        r"^confirm-email/(?P<key>[-:\w]+)/$",
        "password/reset/",
        "password/reset/done/",
        "password/reset/key/done/",
        "^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        "3rdparty/login/cancelled/",
        "social/login/cancelled/",
        "social/login/error/",
        "social/signup/",
        "social/connections/",
    ),
    # Steps of sign-ins that are turned off, or that nobody here has begun. They refuse, or send the visitor away.
    **_under("accounts/", NOBODY, "3rdparty/signup/", "3rdparty/login/error/"),
    **_under("accounts/", SIGNED_IN, "login/code/confirm/", "reauthenticate/code/", "reauthenticate/code/confirm/"),
    **_under("accounts/oidc/^(?P<provider_id>[^/]+)/", NOBODY, "login/", "login/callback/", "logout/"),
    **_under("accounts/oidc/^(?P<provider_id>[^/]+)/", EVERYONE, "logout/callback/", "logout/backchannel/"),
}


def rule_for(route):
    return RULES.get(route, next((rule for prefix, rule in FAMILIES.items() if route.startswith(prefix)), None))
