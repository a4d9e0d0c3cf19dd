"""How far the team has reviewed each memory, and what is left. No row here holds text."""

from django.db import models

from console.models.mirror import LINK, Memory, PathIndex, Store


class Review(models.Model):
    """How far a memory has been reviewed. Without a row, that is up to when the copy was started."""

    memory = models.OneToOneField(Memory, primary_key=True, on_delete=models.CASCADE, db_constraint=False)
    # Empty if no version is known from that time.
    version_id = models.CharField(max_length=100)
    through = models.DateTimeField()
    deletion_seen = models.BooleanField(default=False)
    # What undoing the last acceptance goes back to.
    earlier_version_id = models.CharField(max_length=100, default="")
    earlier_through = models.DateTimeField(null=True)
    # A random id shared by the memories that were accepted together, by which that is undone.
    acceptance = models.CharField(max_length=40, default="", db_default="", db_index=True)


class LookBack(models.Model):
    """Exists once the inbox has been given the changes from just before the copy was started."""

    # How many memories, in how many stores, changed in those days and were not put in. None until counted.
    left_out = models.IntegerField(null=True)
    left_out_stores = models.IntegerField(null=True)


class Change(models.Model):
    """One memory's unreviewed writes, as the inbox sorts them.

    Whatever could outdate a row replaces it, in the same transaction, by one that waits to be sorted. Ids
    only grow, so the rows up to an id are those that a page counted, or fewer.
    """

    class Section(models.IntegerChoices):
        # Flagged, or not checked yet.
        ALONE = 0
        CLEAR = 1
        # Not flagged either, and last written by a plan or a dream.
        BATCH = 2

    id = models.BigAutoField(primary_key=True)
    memory = models.OneToOneField(
        Memory, related_name="change", on_delete=models.CASCADE, db_constraint=False
    )
    store = models.ForeignKey(Store, related_name="changes", **LINK)
    path_index = models.ForeignKey(PathIndex, null=True, related_name="+", db_index=False, **LINK)
    waiting = models.BooleanField(db_default=True)
    section = models.SmallIntegerField(choices=Section, db_default=Section.ALONE)
    risk = models.SmallIntegerField(db_default=0)
    # In the high bits its risk, less what `review.ranking` takes off. In the low ones, the time.
    rank = models.BigIntegerField()
    # Its weightiest reason, and a keyed hash of the sentence that this is about, if it is about one.
    lead = models.CharField(max_length=20, db_default="")
    subject = models.TextField(db_default="")
    # The bits of `review.reasons`.
    reasons = models.IntegerField()
    # Empty if it is flagged on strong evidence, as it can then never join others. Otherwise:
    # a plan's or dream's id, or a keyed hash of the change's shape. PostgreSQL keeps no samples of this type.
    bundle = models.TextField(db_default="")
    # Each value of the author filter that matches, with a space on either side.
    authors = models.TextField(db_default="")
    # A session that wrote here, and whose agent was not known yet.
    unknown_session = models.CharField(max_length=100, db_default="")

    # The two ends of the change, as in `Review`.
    base_id = models.CharField(max_length=100, db_default="")
    since = models.DateTimeField(null=True)
    state = models.CharField(max_length=100, db_default="")
    state_at = models.DateTimeField(null=True)

    is_new = models.BooleanField(db_default=False)
    # The detector's fixed label for a secret that was added.
    secret_rule = models.CharField(max_length=80, db_default="")
    lost_percent = models.SmallIntegerField(db_default=0)
    removed_sentences = models.IntegerField(db_default=0)
    # Where the part that the row quotes lies in the current text, and whether it stops short of a secret.
    quote_start = models.IntegerField(db_default=0)
    quote_end = models.IntegerField(db_default=0)
    quote_is_masked = models.BooleanField(db_default=False)

    class Meta:
        # The trailing columns let every count and filter be answered from an index.
        indexes = (
            models.Index(
                fields=["section", "rank", "id", "reasons", "store", "path_index", "authors", "bundle"],
                name="change_by_rank",
            ),
            models.Index(fields=["section", "bundle", "store"], name="change_by_bundle"),
            models.Index(
                fields=["path_index", "section", "store", "authors", "reasons"], name="change_by_path"
            ),
            models.Index(fields=["rank"], condition=models.Q(waiting=True), name="change_waiting"),
        )


class Sorting(models.Model):
    """The one row that says what the changes were sorted by, so that they can be sorted again."""

    rules = models.CharField(max_length=40, default="")
    findings_stamp = models.TextField(default="")
    shared_store_ids = models.JSONField(default=list)
    # The newest store of which it is known whether a dream made it.
    dreams_known_until = models.DateTimeField(null=True)


class DreamOutput(models.Model):
    """A store that a dream made."""

    store = models.OneToOneField(Store, primary_key=True, on_delete=models.CASCADE, db_constraint=False)
    dream_id = models.CharField(max_length=100)
    input_store_id = models.CharField(max_length=100)
    ended_at = models.DateTimeField(null=True)
