"""Who is signed in and what they may do, read ahead so that building a screen never waits for the database."""

from dataclasses import dataclass, field

from attendance import roles, settings
from attendance.access.accounts import Account
from attendance.access.rights import Right
from attendance.site import Site


@dataclass(frozen=True)
class Access:
    """Decides only what is shown. ``attendance`` checks every act again, against the account as it is then."""

    site: Site = field(compare=False)
    account: Account | None = None
    """None for a door's password."""
    rights: frozenset[Right] = frozenset()
    teaches: bool = False
    """Whether it is a teacher's account at a school."""

    def is_barred_from(self, right: Right, person: str) -> bool:
        """Whether the role forbids it for this person, as it does changing one's own hours. Teams are not looked at."""
        return bool(self.account and roles.refusal(self.account, right, person))

    @classmethod
    def read(cls, site: Site) -> "Access":
        """Reads the rights of a site that is signed in. Call it in a job."""
        # Signed in afresh, so that the log names an account that was renamed by its new name.
        if account := site.account:
            site = site.signed_in_as(account)
        teaches = bool(account and account.role == "teacher") and settings.KIND.get(site) == "school"
        return cls(site, account, frozenset(filter(site.may, Right)), teaches)
