from django.urls import path

from console.views.trust import evidence, gold

urlpatterns = [
    path("", evidence.trust, name="trust"),
    path("audits/<int:sample_id>/close/", evidence.close_audit, name="close_audit"),
    path("suspicions/", evidence.examine, name="examine"),
    path("suspicions/<int:suspicion_id>/dismiss/", evidence.dismiss_suspicion, name="dismiss_suspicion"),
    path("gold/", gold.health, name="gold_health"),
    path("gold/contests/<int:answer_id>/", gold.decide_contest, name="decide_contest"),
    path("proposals/", gold.propose, name="gold_proposals"),
    path("proposals/decide/", gold.decide_proposals, name="decide_proposals"),
]
