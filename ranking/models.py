from django.db import models

from marketplace import clock
from marketplace.models import Campaign, Estimator, GoldUnit, Lease, Segment, Standing
from translation.models import Translation


class Slate(models.Model):
    """The translations that a segment's rankers choose among. It never changes, so a position keeps its meaning."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="slates")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="slates")
    # Lists of translation ids. Identical translations share a list, and are shown once.
    groups = models.JSONField()
    # Too few rankers came, so the segment went on with the ballots that it had.
    closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)

    @property
    def translation_ids(self) -> list[int]:
        return [pk for group in self.groups for pk in group]


class Ballot(models.Model):
    slate = models.ForeignKey(Slate, models.PROTECT, related_name="ballots", db_index=False)
    # The standing gives the ballot its weight, and takes it away on suspension.
    standing = models.ForeignKey(Standing, models.PROTECT, related_name="ballots", db_index=False)
    lease = models.OneToOneField(Lease, models.PROTECT, related_name="ballot")
    # The slate's groups, best first: one for a pick, all for a full ordering.
    places = models.JSONField()
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_ballot_each", fields=["slate", "standing"])]
        indexes = [models.Index(name="ballot_by_standing", fields=["standing", "id"])]


class MadeControl(models.Model):
    """A control that the platform made, and the translation that is its good candidate."""

    gold = models.OneToOneField(GoldUnit, models.CASCADE, primary_key=True, related_name="made")
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="+")


class TargetSentence(models.Model):
    """Good text in the target language, which the language model learns from."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="target_sentences")
    text = models.TextField()


class LabelSource(models.TextChoices):
    REFERENCES = "references"
    BALLOTS = "ballots"
    VOTES = "votes"


class QualityModel(models.Model):
    """One fit. The highest version is in use."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="quality_models", db_index=False)
    version = models.PositiveIntegerField()
    estimator = models.CharField(max_length=10, choices=Estimator)
    labels = models.CharField(max_length=10, choices=LabelSource)
    labelled_segments = models.PositiveIntegerField()
    # It learnt from references how far to believe the rankers, and takes their ballots as features.
    reads_ballots = models.BooleanField(default=False)
    # How much there was to learn from, which says when to fit again.
    settled_segments = models.PositiveIntegerField(default=0)
    calibration_done = models.PositiveIntegerField(default=0)
    last_target_sentence = models.BigIntegerField(default=0)
    # Both as `ranking.quality.display` gives them.
    weights = models.JSONField(default=list)
    tree = models.JSONField(null=True, blank=True)
    # Rows of delta, threshold, quality and translations, as measured on the calibration segments.
    curve = models.JSONField(default=list)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="version_once", fields=["campaign", "version"])]


class ModelParameters(models.Model):
    """All that scoring needs, as JSON. It is large, so pages never load it and only the latest versions keep it."""

    model = models.OneToOneField(QualityModel, models.CASCADE, primary_key=True, related_name="parameters")
    json = models.TextField()


class Decision(models.Model):
    """One choice between buying another translation of a segment and keeping the best so far."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="decisions")
    # Empty when references or ballots decided, or there was no model yet.
    model = models.ForeignKey(QualityModel, models.PROTECT, null=True, blank=True, related_name="decisions")
    best = models.ForeignKey(Translation, models.CASCADE, related_name="decisions")
    score = models.FloatField(null=True, blank=True)
    candidates = models.PositiveSmallIntegerField()
    buys_more = models.BooleanField()
    explanation = models.TextField()
    created_at = models.DateTimeField(default=clock.now)


class Override(models.TextChoices):
    KEEP = "keep", "Always keep"
    FILTER = "filter", "Always filter out"


class TranslatorRank(models.Model):
    """Where a translator stands among the others. `Standing.filtered` says whether they still get work."""

    standing = models.OneToOneField(Standing, models.CASCADE, primary_key=True, related_name="rank")
    # Of their first k translations of segments with references.
    reference_score = models.FloatField(null=True, blank=True)
    reference_count = models.PositiveIntegerField(default=0)
    # The mean score of their translations.
    model_score = models.FloatField(null=True, blank=True)
    model_count = models.PositiveIntegerField(default=0)
    # What places them: the quality to expect on an average sentence, its standard error, and the evidence for it.
    rating = models.FloatField(null=True, blank=True)
    rating_error = models.FloatField(default=0)
    rating_count = models.PositiveIntegerField(default=0)
    # From 1, the best. Empty while there is too little evidence.
    place = models.PositiveIntegerField(null=True, blank=True)
    override = models.CharField(max_length=10, choices=Override, blank=True)
    explanation = models.TextField(blank=True)


class QualityState(models.Model):
    """What the jobs last found about a campaign as a whole."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="quality_state")
    # Weighted Pearson correlation between the translators' reference scores and model scores.
    rank_correlation = models.FloatField(null=True, blank=True)
    ranked_at = models.DateTimeField(null=True, blank=True)
    # Changes when the ranking by references has something new to read.
    references_read = models.CharField(max_length=30, blank=True)
    # A translator has finished their first k since the last fit, and waits for the next to be placed.
    has_unplaced = models.BooleanField(default=False)

    # Counted once a minute, and kept roughly up to date in between.
    open_segments = models.IntegerField(default=0)
    settled_segments = models.IntegerField(default=0)
    was_finished = models.BooleanField(default=False)
    # Segments settled translation by translation, and how many beyond a first were ordered that way.
    priced_segments = models.IntegerField(default=0)
    extra_translations = models.IntegerField(default=0)

    # When a fit last found too little to learn from, and how many segments it had.
    failed_at = models.DateTimeField(null=True, blank=True)
    tried_with = models.IntegerField(default=0)
