"""Compiles P models."""

load("//rules/private/common:claims.bzl", "FormalSubjectInfo")
load("//rules/private/common:paths.bzl", "input_file")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "run_csharp")
load("//toolchains/shared:requests.bzl", "write_request")
load(":p_providers.bzl", "PInfo")

P = Label("//toolchains:p_type")

MODEL_TOOLCHAINS = [DOTNET, P]

MODEL_ATTRS = {
    "deps": attr.label_list(doc = "The libraries whose declarations these use.", providers = [PInfo]),
    "srcs": attr.label_list(doc = "P files, and the C# of their foreign types and functions (for PEx, Java).", allow_files = [".p", ".cs", ".java"]),
    "_compiler": attr.label(default = "//tools/p/p-model/csharp:p_compiler", providers = [CsharpProgramInfo], cfg = "exec"),
}

def checker_library(toolchains):
    """Returns the assembly of P's runtime."""
    return [file for file in toolchains[P].libraries if file.basename == "PCheckerCore.dll"][0]

def model_files(ctx):
    """Returns a depset of the target's `srcs` and those of all its dependencies."""
    return depset(ctx.files.srcs, transitive = [dep[PInfo].files for dep in ctx.attr.deps], order = "postorder")

def _run_compiler(ctx, kind, request, inputs, **kwargs):
    request_file = write_request(ctx, kind, request)
    run_csharp(ctx, ctx.attr._compiler[CsharpProgramInfo], arguments = [request_file.path], inputs = depset(inputs + [request_file]), **kwargs)

def translate(ctx, files, back_end, code_name):
    """Parses and type-checks a model, and generates code from it.

    Args:
        ctx: The context of a rule that has `MODEL_ATTRS`.
        files: A list of the model's files.
        back_end: P's name for the code generator.
        code_name: What to call the code.

    Returns:
        A struct of the files `code`, `description` and `outline`.
    """
    srcs = [file for file in files if file.extension == "p"]
    if not srcs:
        fail("`srcs` and `deps` hold no P file.")
    outputs = {
        key: ctx.actions.declare_file("{}.p_model/{}".format(ctx.label.name, name))
        for key, name in {"code": code_name, "description": "description.json", "outline": "outline.json"}.items()
    }
    request = {
        "back_end": back_end,
        "own": [input_file(file)["shown"] for file in ctx.files.srcs],
        "srcs": [input_file(file) for file in srcs],
    }
    _run_compiler(
        ctx,
        "translate",
        request | {key: file.path for key, file in outputs.items()},
        srcs,
        outputs = outputs.values(),
        mnemonic = "PTranslate",
        progress_message = "Type-checking P model %{label}",
    )
    return struct(**outputs)

def compile_model(ctx):
    """Compiles the model of a rule that has `MODEL_ATTRS`, unless one dependency is all of it.

    Args:
        ctx: The rule's context.

    Returns:
        A `PInfo`.
    """
    deps = [dep[PInfo] for dep in ctx.attr.deps]
    if len(deps) == 1 and not ctx.files.srcs:
        return PInfo(assembly = deps[0].assembly, description = deps[0].description, files = deps[0].files, outlines = deps[0].outlines, srcs = [])
    files = model_files(ctx)
    listed = files.to_list()
    translated = translate(ctx, listed, "PChecker", "Model.cs")

    # Its inputs have no comments, so editing one stops here unless code moves.
    assembly = ctx.actions.declare_file(ctx.label.name + ".p_model/Model.dll")
    foreign = [file for file in listed if file.extension == "cs"]
    references = ctx.toolchains[DOTNET].references + [checker_library(ctx.toolchains)]
    request = {
        "assembly": assembly.path,
        "code": translated.code.path,
        "description": translated.description.path,
        "foreign": [input_file(file) for file in foreign],
        "references": [file.path for file in references],
    }
    _run_compiler(
        ctx,
        "assemble",
        request,
        [translated.code, translated.description] + foreign + references,
        outputs = [assembly],
        mnemonic = "PCompile",
        progress_message = "Compiling P model %{label}",
    )
    return PInfo(
        assembly = assembly,
        description = translated.description,
        files = files,
        outlines = depset([translated.outline], transitive = [dep.outlines for dep in deps]),
        srcs = [file for file in ctx.files.srcs if file.extension == "p"],
    )

def _p_library_impl(ctx):
    model = compile_model(ctx)
    subjects = [dep[FormalSubjectInfo].models for dep in ctx.attr.deps]
    return [
        DefaultInfo(files = depset([model.assembly])),
        FormalSubjectInfo(bindings = depset(), models = depset(model.srcs, transitive = subjects), summaries = depset()),
        model,
    ]

p_library = rule(
    doc = "P files, which are type-checked and compiled with their dependencies when the library is built.",
    implementation = _p_library_impl,
    attrs = MODEL_ATTRS,
    provides = [PInfo],
    toolchains = MODEL_TOOLCHAINS,
)
