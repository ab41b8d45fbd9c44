"""What the toolchains of Dafny and P share: each is a directory of assemblies that the .NET toolchain runs."""

def _dotnet_tool_impl(ctx):
    entry = ctx.file.entry
    beside = {file.basename: file for file in ctx.files.srcs if file.dirname == entry.dirname}
    config = entry.basename.removesuffix(".dll") + ".runtimeconfig.json"
    if config not in beside:
        fail("`srcs` must hold the files beside %s, but lacks %s." % (entry.basename, config))
    if "System.Private.CoreLib.dll" in beside:
        fail("%s comes with its own .NET runtime, as in a release's archive. Give the files of the NuGet package instead." % entry.short_path)
    files = depset([entry] + ctx.files.srcs)
    libraries = [file for file in beside.values() if file.extension == "dll" and file != entry]
    return [DefaultInfo(files = files), platform_common.ToolchainInfo(entry = entry, files = files, libraries = libraries)]

def dotnet_tool_toolchain(doc, entry):
    """Returns a toolchain rule for the program whose entry assembly has the name `entry`."""
    return rule(
        implementation = _dotnet_tool_impl,
        doc = doc,
        attrs = {
            "entry": attr.label(doc = "`%s`." % entry, mandatory = True, allow_single_file = [".dll"], cfg = "exec"),
            "srcs": attr.label_list(doc = "The files beside it.", mandatory = True, allow_files = True, cfg = "exec"),
        },
    )
