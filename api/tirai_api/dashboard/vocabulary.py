"""What the owner reads for each code that the services use."""

from tirai_api.dashboard.language import gettext


def N_(message: str) -> str:
    """Marks a message for the catalogue; `word` translates it."""
    return message


WORDS = {
    "platform": {"youtube": "YouTube", "x": "X", "file": N_("File")},
    "label": {
        "hate": N_("Hate speech"),
        "abusive": N_("Abuse"),
        "gambling": N_("Gambling advert"),
        "blocked_word": N_("Blocked word"),
    },
    "category": {
        "religion": N_("Religion"),
        "race": N_("Race or ethnicity"),
        "physical": N_("Body or disability"),
        "gender": N_("Gender or orientation"),
        "other": N_("Other"),
    },
    "target": {"individual": N_("at a person"), "group": N_("at a group")},
    "level": {"weak": N_("mild"), "moderate": N_("moderate"), "strong": N_("severe")},
    "reason": {
        "blocked_word": N_("Blocked word"),
        "allowed_word": N_("Allowed word"),
        "trusted_author": N_("Trusted author"),
        "author_name": N_("The name advertises gambling"),
    },
    "sensitivity": {"lenient": N_("Lenient"), "balanced": N_("Balanced"), "strict": N_("Strict")},
    "scan": {
        "running": N_("Running"),
        "paused": N_("Paused"),
        "done": N_("Done"),
        "failed": N_("Failed"),
        "cancelled": N_("Cancelled"),
    },
    "step": {
        "minute": N_("By minute"),
        "hour": N_("By hour"),
        "day": N_("By day (UTC)"),
        "week": N_("By week (UTC)"),
        "month": N_("By month (UTC)"),
    },
    "status": {
        "open": N_("To review"),
        "confirmed": N_("Confirmed"),
        "dismissed": N_("Not harmful"),
        "flagged": N_("All flagged"),
        "all": N_("Every comment"),
    },
    "action": {
        "default": N_("Hold or hide"),
        "hold": N_("Hold for review"),
        "publish": N_("Publish again"),
        "reject": N_("Reject"),
        "ban": N_("Ban author"),
        "timeout": N_("Time out"),
        "delete": N_("Delete message"),
        "hide": N_("Hide reply"),
        "unhide": N_("Unhide reply"),
    },
    "effect": {
        "hold": N_("YouTube hides the comment until you publish it again."),
        "publish": N_("The comment is public again."),
        "reject": N_("YouTube removes the comment and its replies for good."),
        "ban": N_("YouTube removes the comment for good, and rejects all its author writes later."),
        "timeout": N_("The author cannot chat for a while. It cannot be ended early."),
        "delete": N_("The message leaves the live chat for good."),
        "hide": N_("X moves the reply out of sight until you unhide it."),
        "unhide": N_("The reply is public again."),
    },
    "moderation": {
        "held": N_("Held on YouTube"),
        "published": N_("Published again"),
        "rejected": N_("Rejected"),
        "banned": N_("Author banned"),
        "deleted": N_("Deleted"),
        "timed_out": N_("Author timed out"),
        "hidden": N_("Hidden on X"),
        "visible": N_("Visible again"),
    },
    "entry": {
        "pending": N_("Waiting"),
        "sending": N_("Sending"),
        "done": N_("Done"),
        "failed": N_("Failed"),
        "cancelled": N_("Cancelled"),
    },
    "skipped": {
        "own_comment": N_("your own comments"),
        "trusted_author": N_("by trusted authors"),
        "not_applicable": N_("this action does not apply"),
        "already_done": N_("done already"),
        "busy": N_("another action is being sent"),
    },
}


def word(kind: str, code: str) -> str:
    return gettext(WORDS[kind].get(code, code))


def choices(kind: str) -> list[tuple[str, str]]:
    return [(code, word(kind, code)) for code in WORDS[kind]]
