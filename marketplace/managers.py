"""Who manages a campaign. It always keeps at least one manager."""

from marketplace import events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, User
from marketplace.transactions import transactional


@transactional
def add(campaign: Campaign, username: str, actor: User | None = None) -> None:
    admin = User.objects.filter(username__iexact=username, is_staff=True, is_active=True).first()
    if not admin:
        raise Refused("no_admin", f"No admin is called {username}. The site's owner makes admins under Accounts.")
    if not campaign.managers.contains(admin):
        campaign.managers.add(admin)
        events.log(campaign, Action.MANAGER_ADDED, actor, username=admin.username)


@transactional
def remove(campaign: Campaign, manager: User, actor: User | None = None) -> None:
    # Locked, or the last two could remove each other at once.
    campaign = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
    if not campaign.managers.exclude(pk=manager.pk).exists():
        raise Refused("last_manager", "A campaign needs a manager. Add another first.")
    campaign.managers.remove(manager)
    events.log(campaign, Action.MANAGER_REMOVED, actor, username=manager.username)
