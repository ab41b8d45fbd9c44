"""Finds the cfg that TLC itself would read: the one beside the module, which bears its name.

Only a macro of the module's own package can look for it, so a library hands on the cfgs of its modules.
"""

ConfigsInfo = provider(
    doc = "The cfgs beside the modules of a library and of its dependencies.",
    fields = {"files": "depset[File]"},
)

def _own_modules(modules):
    """For a macro: returns the paths of those labels that are `.tla` files in its package."""
    here = native.package_relative_label(":here")
    labels = [native.package_relative_label(module) for module in modules]
    return [label.name for label in labels if label.name.endswith(".tla") and label.same_package_label("here") == here]

# buildifier: disable=unnamed-macro
def configs_beside(modules):
    """For a macro: looks for cfgs in its package.

    Args:
        modules: A list of labels, or a select().

    Returns:
        The paths of those that may belong to `modules`.
    """
    if type(modules) == "select":
        return native.glob(["**/*.cfg"], allow_empty = True)
    paths = [path.removesuffix(".tla") + ".cfg" for path in _own_modules(modules) if "*" not in path]
    return native.glob(paths, allow_empty = True) if paths else []

def configs_of(ctx, targets):
    """Returns the target's `configs_nearby`, and those of `targets`, as a depset."""
    return depset(ctx.files.configs_nearby, transitive = [each[ConfigsInfo].files for each in targets if each and ConfigsInfo in each])

def config_of(ctx, module):
    """Returns the cfg of a target that has `MODEL_ATTRS`, or None.

    Args:
        ctx: The rule's context.
        module: The root module's file.

    Returns:
        A file, or None.
    """
    if ctx.file.config or not ctx.attr.finds_config:
        return ctx.file.config
    name = module.basename.removesuffix("tla") + "cfg"
    if ctx.attr.module and ConfigsInfo in ctx.attr.module and module == ctx.file.module:
        # The library may have translated its one module into another directory.
        found = [file for file in ctx.attr.module[ConfigsInfo].files.to_list() if file.basename == name]
    elif getattr(ctx.attr, "binding", None) and ConfigsInfo in ctx.attr.binding and not ctx.attr.mapping:
        # The model was translated from Quint, with its cfg.
        found = ctx.attr.binding[ConfigsInfo].files.to_list()
    else:
        is_ours = module.owner.same_package_label(ctx.label.name) == ctx.label
        files = ctx.files.configs_nearby if is_ours else configs_of(ctx, ctx.attr.deps).to_list()
        found = [file for file in files if file.short_path == module.short_path.removesuffix("tla") + "cfg"]
    return found[-1] if found else None
