"""The sizes and schedules of a rebuild."""

from dataclasses import dataclass

from tirai_training.fitting import Schedule


@dataclass(frozen=True)
class Plan:
    """The defaults rebuild the shipped model."""

    vocabulary: int = 40_000
    buckets: int = 80_000
    dimensions: int = 64
    vector_epochs: int = 15
    preprocessing: str | None = None

    epoch: int = 80_000  # texts drawn

    bilstm_teachers: int = 2
    teacher_schedule: Schedule = Schedule(
        epochs=28, batch=256, rate=8e-3, table_rate=0.07, dropout=0.15, adversarial=1.0
    )
    transformer: str | None = None  # a masked-word model, as one more teacher
    masked_epochs: int = 4
    transformer_epochs: int = 7
    copies: int = 400_000  # mutated; a transformer rewords as many again

    units: int = 48
    schedule: Schedule = Schedule(epochs=100, batch=512, rate=8e-3, table_rate=0.1, dropout=0.05)
    polish: Schedule = Schedule(
        epochs=42, batch=512, table_rate=0.03, dropout=0.1, adversarial=1.5, nudged_words=16
    )
    oversampler: str = "none"


QUICK = Plan(
    vocabulary=5000,
    buckets=5000,
    dimensions=32,
    vector_epochs=2,
    bilstm_teachers=1,
    teacher_schedule=Schedule(epochs=2, batch=64, rate=8e-3),
    epoch=5000,
    copies=1000,
    units=32,
    schedule=Schedule(epochs=3, batch=64, rate=8e-3),
    polish=Schedule(epochs=1, rate=1e-3, table_rate=0.03),
)
QUICK_STEP = 40  # a quick rebuild learns from one text in so many
