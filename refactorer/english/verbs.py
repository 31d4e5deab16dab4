"""The verbs by which actions are named."""

from refactorer.english.words import words

READING_VERBS = frozenset(words("get find fetch list lookup look search check query retrieve read describe"))
# Anywhere in a name, one of these shows that the action writes.
WRITING_VERBS = frozenset(
    words(
        """add approve assign book cancel close create delete grant insert post remove reserve reset revoke send set
        submit update upsert"""
    )
)
# These are often nouns too, so they count only before any verb that reads. They are no part of a vendor's prefix.
DOING_VERBS = WRITING_VERBS | frozenset(
    words(
        """accept acknowledge activate append apply archive attach block build change charge clear clone comment
        complete confirm convert copy deactivate decline deny deploy detach disable dismiss do download edit email
        empty enable end enroll escalate execute expire export file finish flag forward freeze generate give import
        invite invoke issue join launch leave link lock log mail make mark merge message modify move mute notify
        offboard onboard open order patch pause pay perform pin place process provision publish purge push put queue
        raise reassign reboot record refresh refund register reindex reject release remind rename renew reopen reply
        replace report request reschedule resend resolve restart restore resume retire retry return rotate run save
        schedule share ship sign snooze start stop store subscribe suspend sync tag terminate toggle transfer trigger
        truncate unassign unblock unlink unlock unsubscribe upgrade upload verify void wipe withdraw write"""
    )
)
