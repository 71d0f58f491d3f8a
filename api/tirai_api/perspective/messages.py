"""Perspective's requests and responses."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from tirai_worker.store.columns import storable

Echoed = Annotated[str, AfterValidator(storable)]


class Message(BaseModel):
    """As in Google's APIs, a field may be in camelCase or snake_case, and null means unset."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return {} if data is None else data


class TextEntry(Message):
    text: str = ""
    type: str = "PLAIN_TEXT"


class AttributeParameters(Message):
    score_type: str = "PROBABILITY"
    score_threshold: float = 0.0


class Score(Message):
    value: float = Field(default=0.0, ge=0, le=1)
    type: str = "PROBABILITY"


class SpanScore(Message):
    begin: int = 0
    end: int = 0
    score: Score = Score()


class AttributeScores(Message):
    summary_score: Score | None = None
    span_scores: list[SpanScore] = []


class AnalyzeCommentRequest(Message):
    comment: TextEntry = TextEntry()
    requested_attributes: dict[Echoed, AttributeParameters] = {}
    languages: list[Echoed] = []
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False
    do_not_store: bool = Field(default=True, description="Analysis never stores the comment.")
    client_token: Echoed = ""


class AnalyzeCommentResponse(Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str]
    detected_languages: list[str]
    client_token: str = ""


class SuggestCommentScoreRequest(Message):
    comment: TextEntry = TextEntry()
    attribute_scores: dict[Echoed, AttributeScores] = {}
    languages: list[Echoed] = []
    client_token: Echoed = ""


class SuggestCommentScoreResponse(Message):
    client_token: str = ""
