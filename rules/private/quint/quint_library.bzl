"""Libraries of Quint files."""

load(":quint_providers.bzl", "QuintInfo")
load(":quint_tool.bzl", "TOOLCHAINS", "libraries_of", "read_sources", "run_quint")

def _quint_library_impl(ctx):
    deps, code = libraries_of(ctx), read_sources(ctx, ctx.files.srcs)
    outline = ctx.actions.declare_file(ctx.label.name + ".outline.json")
    run_quint(
        ctx,
        kind = "typecheck",
        request = {"keys": [src.short_path for src in ctx.files.srcs], "output": outline.path},
        code = code,
        outputs = [outline],
        progress_message = "Type-checking Quint library %{label}",
    )
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        OutputGroupInfo(_validation = [outline]),
        QuintInfo(
            code = depset([code], transitive = [dep.code for dep in deps]),
            outlines = depset([outline], transitive = [dep.outlines for dep in deps]),
            srcs = ctx.files.srcs,
        ),
    ]

quint_library = rule(
    doc = "Quint files, which are parsed and type-checked when the library is built.",
    implementation = _quint_library_impl,
    attrs = {
        "deps": attr.label_list(doc = "The libraries whose files these import, by their relative paths.", providers = [QuintInfo]),
        "srcs": attr.label_list(doc = "The files.", allow_files = [".qnt"]),
    },
    provides = [QuintInfo],
    toolchains = TOOLCHAINS,
)
