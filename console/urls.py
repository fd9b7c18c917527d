from django.urls import URLPattern, URLResolver, include, path

from console.views import (
    campaigns,
    files,
    gold,
    invitations,
    log,
    overview,
    payouts,
    segments,
    settings,
    studies,
    trust,
    workers,
)

app_name = "console"

of_a_campaign: list[URLPattern | URLResolver] = [
    path("", overview.page, name="overview"),
    path("setup/<slug:step>/", settings.setup, name="setup"),
    path("pilot/", campaigns.start_pilot, name="start_pilot"),
    path("launch/", campaigns.launch, name="launch"),
    path("pause/", campaigns.pause, name="pause"),
    path("segments/", segments.index, name="segments"),
    path("segments/rule/", segments.rule, name="rule"),
    path("segments/<int:segment_id>/", segments.detail, name="segment"),
    path("translations/<int:translation_id>/accept/", segments.accept, name="accept"),
    path("translations/<int:translation_id>/reject/", segments.reject, name="reject"),
    path("translations/<int:translation_id>/gold/", segments.make_gold, name="make_gold"),
    path("workers/", workers.index, name="workers"),
    path("workers/invitations/", invitations.index, name="invitations"),
    path("workers/invitations/<int:invitation_id>/revoke/", invitations.revoke, name="revoke"),
    path("workers/<int:member_id>/", workers.detail, name="worker"),
    path("workers/<int:member_id>/admit/", workers.admit, name="admit"),
    path("workers/<int:member_id>/filter/", workers.override_filter, name="override_filter"),
    path("workers/<int:member_id>/<slug:role>/suspend/", workers.suspend, name="suspend"),
    path("workers/<int:member_id>/<slug:role>/restore/", workers.restore, name="restore"),
    path("gold/", gold.index, name="gold"),
    path("gold/add/", gold.add, name="add_gold"),
    path("gold/label/", gold.label, name="label"),
    path("gold/<int:unit_id>/", gold.detail, name="gold_unit"),
    path("gold/<int:unit_id>/retire/", gold.retire, name="retire"),
    path("log/", log.index, name="log"),
    path("settings/", settings.section, {"name": "settings"}, name="settings"),
    path("settings/method/", settings.section, {"name": "method"}, name="method"),
    path("settings/pay/", settings.section, {"name": "pay"}, name="pay"),
    path("settings/testing/", settings.section, {"name": "testing"}, name="testing"),
    path("settings/who/", settings.section, {"name": "who"}, name="who"),
    path("settings/managers/", settings.manager_list, name="managers"),
    path("settings/managers/<int:user_id>/remove/", settings.remove_manager, name="remove_manager"),
    path("settings/delete/", settings.delete, name="delete"),
    path("payouts/", include(payouts.urlpatterns)),
    path("prolific/", include(studies.urlpatterns)),
    path("trust/", include(trust.urlpatterns)),
    path("files/", include(files.urlpatterns)),
]

urlpatterns = [
    path("", campaigns.index, name="campaigns"),
    path("new/", settings.new, name="new"),
    path("<int:campaign_id>/", include(of_a_campaign)),
]
