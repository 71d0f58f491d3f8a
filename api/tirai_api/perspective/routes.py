"""`comments:analyze`, `comments:suggestscore` and discovery."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response, jsonify, request

from tirai.verdict import HEADS
from tirai_api.auth import needs, public
from tirai_api.context import current
from tirai_api.errors import Failure
from tirai_api.metrics import CLASSIFIED
from tirai_api.perspective import attributes, discovery, messages, spans
from tirai_api.perspective.refusals import Refusal
from tirai_worker.review import corrections

COMMENT_BYTES = 20 * 1024

blueprint = APIBlueprint("perspective", __name__)


@blueprint.get("/$discovery/rest")
@public
def describe() -> Response:
    """Perspective's discovery document, naming the address that was called."""
    if request.args.get("version", discovery.VERSION) != discovery.VERSION:
        raise Failure(404, f"The only version is {discovery.VERSION}.")
    return jsonify(discovery.document(request.url_root))


@blueprint.post("/v1alpha1/comments:analyze")
@needs("classify", google=True)
@blueprint.input(messages.AnalyzeCommentRequest, arg_name="body")
@blueprint.output(messages.AnalyzeCommentResponse)
def analyze(body: messages.AnalyzeCommentRequest) -> Response:
    """Score one comment as Perspective did. It is neither stored nor logged."""
    text, languages = _text_of(body.comment), body.languages or ["id"]
    wanted = _wanted(body, languages)
    parts = spans.sentences(text) if body.span_annotations else [spans.whole(text)]
    texts = list(dict.fromkeys([text, *(part.text for part in parts)]))
    rows = zip(texts, current().model.score(texts).tolist(), strict=True)
    heads = {text: dict(zip(HEADS, row, strict=True)) for text, row in rows}
    CLASSIFIED.inc()

    scores: dict[str, dict[str, Any]] = {}
    for name, attribute in wanted.items():
        least = body.requested_attributes[name].score_threshold
        entry: dict[str, Any] = {}
        if (value := attribute.score(heads[text])) >= least:
            entry["summaryScore"] = _probability(value)
        if span_scores := [
            {"begin": part.begin, "end": part.end, "score": _probability(value)}
            for part in parts
            if (value := attribute.score(heads[part.text])) >= least
        ]:
            entry["spanScores"] = span_scores
        if entry:
            scores[name] = entry
    answer = {"attributeScores": scores, "languages": languages, "detectedLanguages": ["id"]}
    return jsonify(answer | _echo(body.client_token))


@blueprint.post("/v1alpha1/comments:suggestscore")
@needs("submit", google=True)
@blueprint.input(messages.SuggestCommentScoreRequest, arg_name="body")
@blueprint.output(messages.SuggestCommentScoreResponse)
def suggest_score(body: messages.SuggestCommentScoreRequest) -> Response:
    """Store the comment as a correction."""
    text, suggested = _text_of(body.comment), {}
    if not body.attribute_scores:
        raise Refusal("Missing attribute_scores.", "NO_REQUESTED_ATTRIBUTES")
    for name, scores in body.attribute_scores.items():
        if attributes.find(name) is None:
            raise _unknown(name)
        given = [scores.summary_score] if scores.summary_score else []
        given = given or [span.score for span in scores.span_scores]
        if not given:
            raise Refusal(f"{name} needs a summaryScore or spanScores.")
        suggested[name] = max(score.value for score in given)
    labels = attributes.corrected_labels(current().model.classify([text])[0].labels, suggested)
    corrections.add(current().store, text, labels)
    return jsonify(_echo(body.client_token))


def _text_of(comment: messages.TextEntry) -> str:
    if comment.type not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise Refusal("Only PLAIN_TEXT comments are supported.")
    if not comment.text:
        raise Refusal("Comment must be non-empty.", "COMMENT_EMPTY")
    if len(comment.text.encode(errors="surrogatepass")) > COMMENT_BYTES:
        raise Refusal(f"Comment text is longer than {COMMENT_BYTES} bytes.", "COMMENT_TOO_LONG")
    return comment.text


def _wanted(
    body: messages.AnalyzeCommentRequest, languages: list[str]
) -> dict[str, attributes.Attribute]:
    if not body.requested_attributes:
        raise Refusal("Missing requested_attributes.", "NO_REQUESTED_ATTRIBUTES")
    wanted = {}
    for name, parameters in body.requested_attributes.items():
        if parameters.score_type not in ("PROBABILITY", "SCORE_TYPE_UNSPECIFIED"):
            raise Refusal("The only score type is PROBABILITY.")
        attribute = attributes.find(name)
        if attribute and attributes.supports(name, languages):
            wanted[name] = attribute
        elif not body.drop_unsupported_attributes:
            raise _wrong_language(name, languages) if attribute else _unknown(name)
    return wanted


def _unknown(name: str) -> Refusal:
    served = ", ".join(attributes.NAMES)
    return Refusal(f"Unknown requested attribute: {name}. This server scores {served}.")


def _wrong_language(name: str, languages: list[str]) -> Refusal:
    return Refusal(
        f"Attribute {name} does not support request languages: {','.join(languages)}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError={"detectedLanguages": languages, "attribute": name},
    )


def _probability(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _echo(client_token: str) -> dict[str, str]:
    return {"clientToken": client_token} if client_token else {}
