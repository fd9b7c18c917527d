from django.urls import include, path

from workbench import auditing, demo, home, joining, prolific, record, working

app_name = "workbench"
urlpatterns = [
    path("campaigns/<int:campaign_id>/work/", working.work_page, name="work_any"),
    path("campaigns/<int:campaign_id>/work/<slug:role>/", working.work_page, name="work"),
    path("", home.home, name="home"),
    path("demo/switch/", demo.switch, name="demo_switch"),
    path("account/", include("workbench.account.urls")),
    path("prolific/", include(prolific.urlpatterns)),
    path("audit/<slug:token>/", auditing.audit, name="audit"),
    path("audit/<slug:token>/<int:position>/", auditing.audit, name="audit"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("campaigns/<int:campaign_id>/", record.record, name="record"),
    path("campaigns/<int:campaign_id>/translations/", record.translations, name="translations"),
    path("campaigns/<int:campaign_id>/terms/", record.terms, name="terms"),
    path("campaigns/<int:campaign_id>/contest/<uuid:lease>/", record.contest, name="contest"),
]
