from django.urls import re_path
from rest_framework.routers import SimpleRouter

from api import converters, errors  # noqa: F401
from api.views import work

router = SimpleRouter(use_regex_path=False)
router.register("work/<id:campaign>/<slug:role>", work.Work, "work")

app_name = "api"
urlpatterns = [*router.urls, re_path("", errors.no_such_address)]
