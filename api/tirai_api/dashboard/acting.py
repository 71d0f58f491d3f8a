"""What the review queue's buttons do: decisions, actions on the platforms, and taking them back."""

from dataclasses import dataclass, field

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tirai.errors import TiraiError
from tirai_api.context import current
from tirai_api.dashboard import forms, review
from tirai_api.dashboard.formats import number
from tirai_api.dashboard.language import gettext, ngettext, told
from tirai_api.dashboard.vocabulary import word
from tirai_worker import budgets
from tirai_worker.actions import requests
from tirai_worker.actions.kinds import KINDS
from tirai_worker.actions.planning import Plan
from tirai_worker.review import decisions, filters, queue, rules
from tirai_worker.store import StoreError

_DECISIONS: dict[str, decisions.Decision | None] = {
    "confirm": "confirmed",
    "dismiss": "dismissed",
    "reopen": None,
}

blueprint = Blueprint("acting", __name__)


@dataclass
class Outcome:
    """`undo` holds the fields of the form that takes it back."""

    message: str
    is_error: bool = False
    code: str | None = None
    undo: dict[str, str] = field(default_factory=dict)
    first_action: int | None = None
    once_done: str = ""  # replaces `message` when the platform has confirmed every action


@blueprint.post("/review")
def apply() -> ResponseReturnValue:
    """Answers with the queue as it now is, or with a question."""
    name, _, seconds = request.form.get("do", "").partition(":")
    try:
        if name == "undo":
            return review.page(_undo())
        ids = _selected()
        if name == "trust":
            return review.page(_trust(ids[0]))
        if name in _DECISIONS or name == "label":
            return review.page(_decide(ids, name))
        return _act(ids, name, int(seconds[:9]) if seconds.isdecimal() else None)
    except StoreError:
        raise
    except TiraiError as error:
        return review.page(Outcome(told(error), True, getattr(error, "code", None))), 400


def _selected() -> list[int]:
    """As ids, so that what is confirmed or undone is what was counted, whatever arrives later."""
    picks = [pick.partition(":") for pick in request.form.getlist("pick")]
    selection = queue.Selection(
        ids=forms.ids("ids") + [int(key[:20]) for key, _, _ in picks if key.isdecimal()],
        groups=[group for _, _, group in picks if group],
        filter=review.chosen_filter(),
        everything=bool(request.form.get("everything")),
    )
    with current().store.read() as db:
        ids = [row.id for row in filters.selected(db, selection)]
    if not ids:
        raise TiraiError(gettext("No comment is selected."))
    return ids


def _selection(ids: list[int]) -> queue.Selection:
    return queue.Selection(
        ids, unread=bool(request.form.get("everything") or request.form.get("unread"))
    )


def _decide(ids: list[int], name: str) -> Outcome:
    labels = request.form.getlist("labels") if name == "label" else None
    decision = _DECISIONS.get(name, "confirmed" if labels else "dismissed")
    count = decisions.decide(current().store, _selection(ids), decision, labels)
    message = {
        "confirmed": ngettext("%(n)s comment confirmed.", "%(n)s comments confirmed.", count),
        "dismissed": ngettext(
            "%(n)s comment marked not harmful.", "%(n)s comments marked not harmful.", count
        ),
        None: ngettext(
            "%(n)s comment is back in the queue.", "%(n)s comments are back in the queue.", count
        ),
    }[decision] % {"n": number(count)}
    were_open = decision and review.chosen_filter().status == "open"
    return Outcome(message, undo={"do": "reopen", "ids": _joined(ids)} if were_open else {})


def _act(ids: list[int], action: str, seconds: int | None) -> str:
    store, selection = current().store, _selection(ids)
    is_confirmed = bool(request.form.get("confirmed"))
    if not is_confirmed:
        plan = requests.preview(store, selection, action)
        if plan.final or (plan.counts and request.form.get("everything")):
            return _ask(plan, ids)
    plan = requests.request(
        store, selection, action, confirm=is_confirmed, seconds=seconds or requests.DEFAULT_TIMEOUT
    )
    can_undo = plan.action_ids and all(KINDS[name].undo for name in plan.counts)
    undo = {"do": "undo", "actions": _joined(plan.action_ids)} if can_undo else {}
    outcome = Outcome(
        _describe(plan, gettext("Queued: %(list)s.")),
        undo=undo,
        first_action=min(plan.action_ids, default=None),
        once_done=_describe(plan, gettext("Done: %(list)s.")),
    )
    return review.page(outcome)


def _ask(plan: Plan, ids: list[int]) -> str:
    store = current().store
    with store.read() as db:
        requests.require_logins(db, {KINDS[name].platform for name in plan.counts})
    return render_template(
        "confirm.html",
        plan=plan,
        ids=_joined(ids),
        first=queue.get(store, ids[0], explain=False) if len(ids) == 1 else None,
        usage=budgets.today(store),
    )


def _undo() -> Outcome:
    plan = requests.undo(current().store, forms.ids("actions"))
    if not plan.action_ids:
        return Outcome(gettext("Undone."))
    message = gettext("Undoing. The log shows when the platform has confirmed it.")
    return Outcome(message, first_action=plan.action_ids[0], once_done=gettext("Undone."))


def _trust(comment_id: int) -> Outcome:
    """A handle is unique and readable; a display name is only the last resort."""
    store = current().store
    item = queue.get(store, comment_id, explain=False)
    name = item.author_name or ""
    rule = rules.add(store, "trusted_author", name if name[:1] == "@" else item.author_id or name)
    return Outcome(gettext("%(name)s is now a trusted author.") % {"name": name or rule.value})


def _describe(plan: Plan, sentence: str) -> str:
    def listed(kind: str, counts: dict[str, int]) -> dict[str, str]:
        return {"list": ", ".join(f"{word(kind, k)} ({number(n)})" for k, n in counts.items())}

    sentences = [sentence % listed("action", plan.counts)] if plan.counts else []
    if plan.skipped:
        sentences.append(gettext("Left alone: %(list)s.") % listed("skipped", plan.skipped))
    return " ".join(sentences)


def _joined(ids: list[int]) -> str:
    return " ".join(map(str, ids))
