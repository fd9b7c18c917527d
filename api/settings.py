"""Settings of the REST API, which the site's settings take over. Import no model here."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["api.throttling.TokenRate"],
    "DEFAULT_PARSER_CLASSES": ["api.parsing.ShallowJSONParser"],
    "EXCEPTION_HANDLER": "api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # The site's middleware has already put the visitor's address in REMOTE_ADDR.
    "NUM_PROXIES": 0,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "crowdplatform",
    "VERSION": "1",
    "DESCRIPTION": (
        "Make a token under *API tokens* in your account's menu, and send it as `Authorization: Bearer TOKEN`. "
        "Amounts are exact decimal strings in the campaign's currency. A list gives `results` and the address of "
        "its `next` page. Every error has a stable `code` and a `detail` for people."
    ),
    "COMPONENT_SPLIT_REQUEST": True,
    "PATH_CONVERTER_OVERRIDES": {"id": {"type": "integer", "minimum": 1}},
    # The default hook names choices after their fields, and many different choices are called `status`.
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
}
