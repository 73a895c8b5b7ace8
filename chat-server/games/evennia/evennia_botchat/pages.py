"""Pages between accounts and bots, which look and are stored like those between accounts."""

from evennia.accounts.accounts import DefaultAccount
from evennia.objects.objects import DefaultCharacter
from evennia.utils.create import create_message

from .actors import Actor
from .markup import shown

# A page is sent with this channel. botchat copies it to the answer, which shows that the answer is a page too.
PAGE_CHANNEL = "page"


def record_page(sender: Actor, receiver: Actor, text: str) -> None:
    account = sender if isinstance(sender, DefaultAccount) else receiver
    allowed = f"id({account.id}) or perm(Admin)"
    locks = f"read:{allowed};delete:{allowed};edit:perm(Admin)"
    create_message(sender, text, receivers=[receiver], locks=locks, tags=[("page", "comms")])


def page_account(bot: DefaultCharacter, account: DefaultAccount, text: str) -> None:
    if account.access(bot, "msg"):
        record_page(bot, account, text)
        account.msg(f"|wAccount|n |c{shown(bot.key)}|n |wpages:|n {text}")
