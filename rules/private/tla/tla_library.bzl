"""Libraries of TLA+ modules."""

load("//rules/private/common:paths.bzl", "input_file", "runfile_path")
load("//rules/private/common:providers.bzl", "TlaInfo")
load(":sibling_config.bzl", "ConfigsInfo", "configs_of")
load(":tla_tool.bzl", "CHECK_TRANSLATION_ATTRS", "TLC_ATTRS", "TOOLCHAINS", "pluscal_options", "run_action")

def _library(ctx, translated):
    deps = [dep[TlaInfo] for dep in ctx.attr.deps]
    libraries = depset(transitive = [dep.parsed for dep in deps])
    parsed = ctx.actions.declare_file(ctx.label.name + ".parsed.json")
    srcs = [input_file(file) for file in ctx.files.srcs]
    for src, output in zip(srcs, translated):
        src["translated"] = input_file(output)
    java_only_modules = getattr(ctx.attr, "java_only_modules", None)
    run_action(
        ctx,
        kind = "library",
        request = {
            "jars": [
                input_file(jar) | {"java_only_modules": java_only_modules, "runfile": runfile_path(ctx, jar)}
                for jar in ctx.files.jars
            ],
            "output": parsed.path,
            "pluscal": pluscal_options(ctx),
            "srcs": srcs,
        },
        inputs = ctx.files.srcs + ctx.files.jars,
        libraries = libraries,
        outputs = [parsed] + translated,
        mnemonic = "TlaParse",
        progress_message = "Parsing TLA+ library %{label}",
    )
    modules = translated or ctx.files.srcs
    return [
        DefaultInfo(files = depset(modules)),
        # Building the library parses it, and its files stay plain modules for other rules.
        OutputGroupInfo(_validation = [parsed]),
        ConfigsInfo(files = configs_of(ctx, ctx.attr.deps)),
        TlaInfo(
            jars = depset(ctx.files.jars, transitive = [dep.jars for dep in deps]),
            parsed = depset([parsed], transitive = [libraries]),
            srcs = depset(modules, transitive = [dep.srcs for dep in deps]),
            summaries = depset(transitive = [dep.summaries for dep in deps]),
        ),
    ]

def _tla_library_impl(ctx):
    return _library(ctx, translated = [])

def _pluscal_library_impl(ctx):
    names = [file.basename for file in ctx.files.srcs]
    if len(depset(names).to_list()) < len(names):
        fail("two files in `srcs` have one name, but TLA+ has one name space for modules:", names)
    return _library(ctx, [ctx.actions.declare_file("{}/{}".format(ctx.label.name, name)) for name in names])

_ATTRS = TLC_ATTRS | {
    "configs_nearby": attr.label_list(allow_files = [".cfg"]),
    "deps": attr.label_list(doc = "The libraries whose modules these import.", providers = [TlaInfo]),
    "jars": attr.label_list(
        doc = "Jars of modules, or of Java overrides. A source module shadows a jar's module of the same name.",
        allow_files = [".jar"],
    ),
    "srcs": attr.label_list(doc = "The modules, each in a file that bears its name.", allow_files = [".tla"]),
}

tla_library = rule(
    doc = "TLA+ modules, which SANY parses when the library is built.",
    implementation = _tla_library_impl,
    attrs = _ATTRS | CHECK_TRANSLATION_ATTRS,
    provides = [TlaInfo],
    toolchains = TOOLCHAINS,
)

pluscal_library = rule(
    doc = "Like `tla_library`, but the build translates each PlusCal algorithm, so no translation need be committed.",
    implementation = _pluscal_library_impl,
    attrs = _ATTRS,
    provides = [TlaInfo],
    toolchains = TOOLCHAINS,
)

tla_jar_library = rule(
    doc = "Jars whose Java needs TLC 1.8. Older TLCs get only their TLA+ definitions.",
    implementation = _tla_library_impl,
    attrs = _ATTRS | {"java_only_modules": attr.string_list(doc = "The modules that older TLCs must refuse.")},
    provides = [TlaInfo],
    toolchains = TOOLCHAINS,
)
