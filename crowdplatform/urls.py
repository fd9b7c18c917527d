from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("console/", include("console.urls")),
    path("api/v1/", include("api.urls")),
    path("", include("workbench.urls")),
]
