"""The ways in which agents give a file new text without editing it."""


def delete_and_create(writer, path, text):
    writer.delete(path)
    writer.put(path, text)


def rename_over(writer, path, text):
    writer.put("/draft.tmp", text)
    writer.delete(path)
    writer.rename("/draft.tmp", path)


def keep_a_backup(writer, path, text):
    backup = f"{path}.bak"
    if backup in {memory["path"] for memory in writer.workspace.memories(writer.store)}:
        writer.delete(backup)
    writer.rename(path, backup)
    writer.put(path, text)


WAYS = [delete_and_create, rename_over, keep_a_backup]
