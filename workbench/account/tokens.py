from contextlib import suppress

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from marketplace import tokens
from marketplace.errors import Refused
from workbench.access import user_of
from workbench.account.access import password_checked


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=tokens.MAX_NAME)


@password_checked
def api_tokens(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    if "revoke" in request.POST:
        with suppress(Refused, ValueError):
            tokens.revoke(user, int(request.POST["revoke"]))
            messages.success(request, _("The token no longer works."))
        return redirect("workbench:api_tokens")
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            # No redirect follows, since the secret would have to wait in the session.
            secret = tokens.create(user, form.cleaned_data["name"])[1]
            form = TokenForm()
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    return render(request, "workbench/account/tokens.html", context)
