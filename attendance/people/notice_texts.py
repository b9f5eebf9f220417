"""What is filled into the consent notice. These are translated into every language, as resources/consent.txt is."""

from resources.language import mark, trn

ON_ONE_COMPUTER = mark(
    "Encrypted, on the organisation's own computer and in any backup that it makes to move to another one. "
    "It is not sent over the internet."
)
WITH_A_SERVER = mark(
    "Encrypted, on the organisation's attendance computers, in their backups, and on the database server that they "
    "share. That server may be run by a hosting service and reached over the internet. It has no key to your face data."
)
UNNAMED = mark("This organisation")
LINES_TO_SIGN = mark("Name:\n\nSignature (of a guardian, for a child):\n\nDate:")


def retention(days: int) -> str:
    return trn("{count} day", "{count} days", days)
