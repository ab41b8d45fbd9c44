"""Declares edited copies of source files, and the action that writes them."""

load("//rules/private/common:paths.bzl", "shown_path")
load("//toolchains/shared:requests.bzl", "write_request")
load(":source_set.bzl", "SOURCE_TOOL")

def declare_copies(ctx, sets, keeps_imports = False):
    """Declares a copy of each file, in a directory named after the target.

    Args:
        ctx: The rule's context.
        sets: `SourceSetInfo`s.
        keeps_imports: Whether the copy of a mutated file goes where its origin's would, and Python keeps its whole path.

    Returns:
        The copies, by their originals. They lie to each other as those do, since `mod` and packages depend on it.
    """
    originals = {
        file: (each.origins.get(file, file) if keeps_imports else file).short_path.replace("../", "external/")
        for each in sets
        for file in each.srcs
    }
    package = ctx.label.package + "/"
    is_local = all([path.startswith(package) for path in originals.values()])
    copies, taken = {}, {}
    for file, path in originals.items():
        if taken.setdefault(path, file) != file:
            fail("{} and {} are two forms of one file, and a program can hold only one.".format(shown_path(taken[path]), shown_path(file)))
        is_shortened = is_local and not (keeps_imports and file.extension in ["py", "pyi"])
        copies[file] = ctx.actions.declare_file("{}/{}".format(ctx.label.name, path.removeprefix(package) if is_shortened else path))
    return copies

def write_copies(ctx, copies, *, kind, request, inputs, **kwargs):
    """Declares the action.

    Args:
        ctx: The context of a rule that has the toolchain `SOURCE_TOOL`.
        copies: What `declare_copies` returned.
        kind: The kind of request.
        request: Its fields, but for the files.
        inputs: A depset of what it reads beside the originals.
        **kwargs: The mnemonic and the progress message.
    """
    files = [{"output": copy.path, "path": file.path, "shown": shown_path(file)} for file, copy in copies.items()]
    request_file = write_request(ctx, kind, request | {"files": files})
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request_file.path],
        inputs = depset(copies.keys() + [request_file], transitive = [inputs]),
        outputs = copies.values(),
        toolchain = SOURCE_TOOL,
        **kwargs
    )
