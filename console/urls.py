from django.urls import URLPattern, URLResolver, include, path

from console.views import campaigns, overview

app_name = "console"

of_a_campaign: list[URLPattern | URLResolver] = [
    path("", overview.overview, name="overview"),
]

urlpatterns = [
    path("", campaigns.index, name="campaigns"),
    path("<int:campaign_id>/", include(of_a_campaign)),
]
