from django.urls import include, path

from crowdplatform import monitoring, refusals, views

urlpatterns = [
    path("", include("workbench.urls")),
    path("api/v1/", include("api.urls")),
    path("console/", include("console.urls")),
    path("site/accounts/", views.accounts, name="site_accounts"),
    path("site/admin/<slug:token>/", views.become_admin, name="become_admin"),
    path("accounts/password/reset/", views.password_reset),
    path("accounts/", include("allauth.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("healthz", monitoring.health, {"needs_jobs": False}, name="health"),
    path("readyz", monitoring.health, {"needs_jobs": True}, name="readiness"),
    path("metrics", monitoring.metrics, name="metrics"),
]

handler400 = refusals.bad_request
handler500 = refusals.server_error
