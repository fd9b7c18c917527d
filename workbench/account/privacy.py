"""Downloading one's data, and erasing one's account."""

from django import forms
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from marketplace import dues
from marketplace.errors import Refused
from workbench.access import user_of
from workbench.account.access import password_checked
from workflow.pay import erasure, personal_data


class EraseForm(forms.Form):
    waive = forms.BooleanField(label=_("I give up this money."))
    sure = forms.BooleanField(label=_("I understand that this cannot be undone."))


@password_checked
def my_data(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    all_dues = dues.of_members(user.memberships.all())
    members = user.memberships.select_related("campaign")
    owed = [(member.campaign, amount) for member in members if (amount := all_dues[member.pk].owed)]
    form = EraseForm(request.POST if request.method == "POST" else None)
    if not owed:
        del form.fields["waive"]
    if form.is_valid():
        try:
            erasure.erase(user, waive=form.cleaned_data.get("waive", False))
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            logout(request)
            response = render(request, "workbench/account/erased.html")
            # Drafts of translations live in the browser.
            response["Clear-Site-Data"] = '"storage"'
            return response
    context = {"form": form, "owed": owed, "obstacle": erasure.obstacle(user)}
    return render(request, "workbench/account/data.html", context)


@password_checked
def download(request: HttpRequest) -> StreamingHttpResponse:
    return personal_data.download(user_of(request)).response()
