"""Compiles a Dafny function, with its precondition, into a program that tests can call."""

load("//rules/private/common:claims.bzl", "subject_of")
load("//toolchains/shared:csharp.bzl", "compile_csharp")
load("//toolchains/shared:dafny_bridge.bzl", "dafny_assembly")
load(":dafny_library.bzl", "LIBRARY_ATTRS", "include_path")
load(":dafny_proofs.bzl", "subject_library")
load(":dafny_providers.bzl", "DafnyInfo", "DafnyOracleInfo")
load(":dafny_tool.bzl", "DAFNY_TOOLCHAINS", "run_tool")

def _dafny_oracle_impl(ctx):
    library = subject_library(ctx)
    nearest = ctx.files.srcs or [src for dep in ctx.attr.deps for src in dep[DafnyInfo].srcs]
    roots = [include_path(src) for src in nearest] or [unit.path for unit in library.units.to_list()]
    csharp = ctx.actions.declare_file(ctx.label.name + ".cs")
    signature = ctx.actions.declare_file(ctx.label.name + ".signature.json")
    run_tool(
        ctx,
        kind = "translate",
        request = {"csharp": csharp.path, "flags": library.language_flags, "function": ctx.attr.function, "roots": roots, "signature": signature.path},
        prepared = library.prepared,
        outputs = [csharp, signature],
        uses = "dafny",
        mnemonic = "DafnyTranslate",
        progress_message = "Translating the oracle %{label}",
    )
    program = compile_csharp(
        ctx,
        srcs = [csharp, ctx.file._serve],
        libraries = [dafny_assembly(ctx, "DafnyRuntime")],
        flags = ["-warn:0", "-main:RulesFormal.DafnyOracle.Serve"],
    )
    return [
        DefaultInfo(files = program.files),
        DafnyOracleInfo(function = ctx.attr.function, library = library, program = program, signature = signature),
        subject_of(ctx),
    ]

dafny_oracle = rule(
    doc = "A verified Dafny function that several `dafny_oracle_check`s share, so that it is compiled once.",
    implementation = _dafny_oracle_impl,
    attrs = LIBRARY_ATTRS | {
        "function": attr.string(doc = "The qualified name of a function or static method that is not ghost.", mandatory = True),
        "_serve": attr.label(default = "//tools/dafny/dafny-oracle/csharp:Serve.cs", allow_single_file = True),
    },
    provides = [DafnyOracleInfo],
    toolchains = DAFNY_TOOLCHAINS,
)
