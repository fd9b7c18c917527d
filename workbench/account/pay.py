"""The statement, and where pay is sent."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from marketplace import payees
from marketplace.errors import Refused
from marketplace.models import PayoutDetails, PayoutMethod
from workbench.access import user_of
from workbench.account.access import password_checked
from workflow.pay import statements

HOLDER = _("Name on the account")
LABELS: dict[str, dict[str, Any]] = {
    PayoutMethod.PAYPAL: {"account": _("E-mail address of your PayPal account")},
    PayoutMethod.BANK: {
        "holder": HOLDER,
        "provider": _("Bank, with its BIC or branch code"),
        "account": _("IBAN or account number"),
    },
    PayoutMethod.MOBILE: {
        "holder": HOLDER,
        "provider": _("Mobile money service"),
        "account": _("Phone number, starting with + and the country code"),
    },
}


class DetailsForm(forms.Form):
    def __init__(self, method: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in LABELS[method].items():
            self.fields[name] = forms.CharField(label=label, widget=forms.TextInput({"spellcheck": "false"}))


@never_cache
@login_required
def statement(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    found = statements.statements(user)
    is_waiting = any(one.dues.owed and not one.member.from_prolific for one in found)
    needs_details = is_waiting and not PayoutDetails.objects.filter(user=user).exists()
    return render(request, "workbench/account/statement.html", {"statements": found, "needs_details": needs_details})


@never_cache
@login_required
def statement_file(request: HttpRequest) -> StreamingHttpResponse:
    return statements.download(user_of(request)).response()


@password_checked
def payout_details(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    saved = PayoutDetails.objects.filter(user=user).first()
    method = request.GET.get("method", "")
    if method not in LABELS:
        method = saved.method if saved else PayoutMethod.PAYPAL
    if "remove" in request.POST:
        payees.remove(user)
        messages.success(request, _("Your payout details are removed."))
        return redirect("workbench:payout_details")

    initial = {**vars(saved), "account": payees.as_typed(saved)} if saved and saved.method == method else {}
    form = DetailsForm(method, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            payees.save(user, method, **form.cleaned_data)
        except Refused as refusal:
            form.add_error("account" if refusal.code == "bad_account" else None, str(refusal))
        else:
            messages.success(request, _("Saved. Your next payment goes to this account."))
            return redirect("workbench:payout_details")
    context = {
        "form": form,
        "saved": saved,
        "account": saved and payees.as_typed(saved),
        "method": method,
        "methods": payees.CHOSEN_BY_WORKERS,
        "only_prolific": set(user.memberships.values_list("from_prolific", flat=True)) == {True},
    }
    return render(request, "workbench/account/payout_details.html", context)
