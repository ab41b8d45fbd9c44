"""The names that files and targets go by, in messages and at run time."""

def shown_path(file):
    """Returns the path by which a person finds `file` from the workspace's root."""
    if file.is_source:
        return file.path
    return "bazel-bin/" + file.path.removeprefix(file.root.path + "/")

def shown_label(label):
    """Returns `label` as a person would type it."""
    return str(label) if label.repo_name else "//{}:{}".format(label.package, label.name)

def runfile_path(ctx, file):
    """Returns the path of `file` within runfiles."""
    if file.short_path.startswith("../"):
        return file.short_path.removeprefix("../")
    return ctx.workspace_name + "/" + file.short_path

def input_file(file):
    """Returns how a request names a source file."""
    return {"path": file.path, "shown": shown_path(file)}
