"""Who is an admin, and the links that admins hand out.

An admin (`is_staff`) may create campaigns. The first is also the site's owner (`is_superuser`), who may add admins.
"""

import hashlib
import secrets
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db.models import QuerySet
from django.urls import reverse

from crowdplatform.models import AdminLink
from marketplace import clock, managers
from marketplace.errors import Refused
from marketplace.models import Campaign, User
from marketplace.transactions import transactional

LINK_LIFETIME = timedelta(days=3)


def any_admin() -> bool:
    return User.objects.filter(is_staff=True).exists()


def new_admin_link() -> str:
    token = secrets.token_urlsafe(24)
    AdminLink.objects.create(digest=_digest(token), first=not any_admin(), expires_at=clock.now() + LINK_LIFETIME)
    return reverse("become_admin", args=[token])


def live_links(token: str) -> QuerySet[AdminLink]:
    links = AdminLink.objects.filter(digest=_digest(token), expires_at__gt=clock.now())
    return links.filter(first=False) if any_admin() else links


def use_link(token: str) -> bool:
    """Spend a link, in the transaction that makes the admin. Of two who race for it, one gets True."""
    deleted, _ = live_links(token).delete()
    return bool(deleted)


def make_admin(user: User) -> None:
    if not any_admin():
        user.is_superuser = True
        AdminLink.objects.filter(first=True).delete()
    user.is_staff = True
    user.save(update_fields=["is_staff", "is_superuser"])
    if user.is_superuser:
        # Campaigns made on the command line before there was an admin.
        user.managed_campaigns.add(*Campaign.objects.filter(managers=None))


@transactional
def remove_admin(user: User) -> None:
    """They keep their account and their work. A campaign that only they managed passes to the owner."""
    if user.is_superuser or not user.is_staff:
        raise Refused("not_removable", f"{user} is {'the owner' if user.is_superuser else 'not an admin'}.")
    for campaign in user.managed_campaigns.all():
        if campaign.managers.count() == 1:
            managers.add(campaign, User.objects.filter(is_superuser=True).earliest("pk").username)
        managers.remove(campaign, user)
    User.objects.filter(pk=user.pk).update(is_staff=False)


def resettable_by(admin: User) -> QuerySet[User]:
    """A reset link opens a whole account, so an admin gets none for someone who also works for another admin."""
    users = User.objects.filter(is_active=True)
    if admin.is_superuser:
        return users
    others = Campaign.objects.exclude(managers=admin)
    return (
        users.filter(is_staff=False, managed_campaigns=None, memberships__campaign__managers=admin)
        .exclude(memberships__campaign__in=others)
        .distinct()
    )


def password_reset_link(user: User) -> str:
    """The link that the reset e-mail would hold. It stops working once the password is changed."""
    keys = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=keys)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
