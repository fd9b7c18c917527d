"""How django-allauth behaves on this site."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest
from django.urls import Resolver404, resolve

from crowdplatform import admins
from marketplace import compiled
from marketplace.models import Invitation, User
from workbench import browser_mark

logger = logging.getLogger(__name__)


class Backend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        """As Django's, by a compiled query, because every answer asks."""
        try:
            user = compiled.get(User, user_id)
        except User.DoesNotExist:
            return None
        return user if self.user_can_authenticate(user) else None


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """People sign up on the page of an invitation or an admin link, and nowhere else."""
        return False

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.browser = browser_mark.of(request)
        return super().save_user(request, user, form, commit)

    def set_password(self, user: User, password: str) -> None:
        """Whoever knew the old password may have made a token with it."""
        super().set_password(user, password)
        user.tokens.all().delete()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # An error page would tell the visitor that the address has an account.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("The mail server did not take a message.")


class SocialAccountAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """The identity provider may know the whole world, so a newcomer must be on their way to a live link."""
        try:
            token = resolve(urlsplit(sociallogin.state.get("next") or "").path).kwargs.get("token", "")
        except Resolver404:
            return False
        return Invitation.objects.open().filter(token=token).exists() or admins.live_links(token).exists()

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        sociallogin.user.browser = browser_mark.of(request)
        return super().save_user(request, sociallogin, form)
