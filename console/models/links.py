"""The links in current versions. Each row is purged with the text, or the path, that it was read from."""

from django.db import models

from console.models.mirror import LINK, Memory, Store, Text, Version


class Note(models.Model):
    """A current version whose links have been read."""

    version = models.OneToOneField(Version, primary_key=True, related_name="+", **LINK)
    store = models.ForeignKey(Store, related_name="+", db_index=False, **LINK)
    memory = models.ForeignKey(Memory, related_name="+", db_index=False, **LINK)
    text = models.ForeignKey(Text, related_name="notes", **LINK)
    path_text = models.ForeignKey(Text, related_name="notes_at_path", **LINK)
    # The name keys of its file, and of the name in its front matter if that is another.
    key = models.TextField()
    declared_key = models.TextField()

    class Meta:
        indexes = (
            models.Index(fields=["store", "key"]),
            models.Index(fields=["store", "declared_key"]),
        )


class Link(models.Model):
    """One target that a note names, however often."""

    note = models.ForeignKey(Note, related_name="links", **LINK)
    store = models.ForeignKey(Store, related_name="+", db_index=False, **LINK)
    memory = models.ForeignKey(Memory, related_name="+", db_index=False, **LINK)
    text = models.ForeignKey(Text, related_name="links", **LINK)
    path_text = models.ForeignKey(Text, related_name="links_at_path", **LINK)
    # Its place among the note's targets.
    number = models.IntegerField()
    name = models.TextField()
    wiki = models.BooleanField()
    key = models.TextField()
    # The whole path that it names. Empty for a name without folders, which any folder can answer.
    path = models.TextField()

    class Meta:
        indexes = (models.Index(fields=["store", "key"]),)
