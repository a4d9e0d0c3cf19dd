"""Importing from a page, and exporting for other features."""

from console.mirror import sync
from console.models import Store
from console.plans.draft import Invalid
from console.transfer.export import Export, Failed
from console.transfer.planner import Import
from console.transfer.upload import Upload

__all__ = ["Export", "Failed", "plan_import"]


def plan_import(store_id: str, upload: Upload, *, overwrite: bool) -> Import:
    """Compares the files with the store as the API has it now."""
    reason = sync.run([store_id]).failed.get(store_id)
    store = Store.objects.filter(id=store_id).first()
    if reason or store is None:
        cause = reason or sync.GONE
        raise Invalid(f"The store could not be read, so the files could not be compared with it. {cause}")
    return Import(store, upload, overwrite=overwrite)
