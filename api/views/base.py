from typing import cast

from rest_framework.viewsets import ViewSet

from marketplace.models import User


class Resource(ViewSet):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def address(self) -> str:
        return self.request.META["REMOTE_ADDR"]
