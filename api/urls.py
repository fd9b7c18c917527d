from django.urls import path, re_path

from api import docs, errors
from api.views import account, campaigns, files, gold, memberships, payouts, segments, studies, trust, work, workers

# The worker's loop comes first, since addresses are tried in order.
GROUPS = [work, memberships, account, campaigns, files, segments, gold, workers, trust, payouts, studies]

app_name = "api"
urlpatterns = [
    *(url for group in GROUPS for url in group.routes.urls),
    path("schema/", docs.schema, name="schema"),
    path("docs/", docs.page, name="docs"),
    re_path("", errors.no_such_address),
]
