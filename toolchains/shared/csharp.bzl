"""Compiles C# with the toolchain's compiler alone, and runs the result."""

DOTNET = Label("//toolchains:dotnet_type")

# For whatever starts `dotnet`: no ICU, no diagnostics socket, and no heap for each core of the machine.
DOTNET_ENV = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_ROLL_FORWARD": "Major",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_TieredPGO": "0",
    "DOTNET_gcServer": "0",
}

CsharpProgramInfo = provider(
    doc = "A program that `dotnet <assembly>` runs. It suits any platform, unless it calls the compiler's libraries.",
    fields = {
        "assembly": "File: the entry assembly",
        "files": "depset[File]: it, and what must lie beside it",
        "recipe": "dict: the arguments of `compile_csharp` that made it, if nothing else did",
    },
)

_RUNTIME_CONFIG = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}

def compile_csharp(ctx, *, srcs, roslyn = False, libraries = [], flags = [], runs_on = None):
    """Compiles a program named after the target. The rule must request the `DOTNET` toolchain.

    Args:
        ctx: The rule's context.
        srcs: The C# files.
        roslyn: Whether the program calls the compiler's libraries.
        libraries: Other assemblies that it calls.
        flags: More flags for `csc`.
        runs_on: The `DOTNET` toolchain that will run it, if not the one that compiles it.

    Returns:
        A `CsharpProgramInfo`.
    """
    sdk = ctx.toolchains[DOTNET]
    directory = ctx.label.name + ".dotnet/"
    name = ctx.label.name.split("/")[-1]
    assembly = ctx.actions.declare_file(directory + name + ".dll")
    config = ctx.actions.declare_file(directory + name + ".runtimeconfig.json")
    ctx.actions.write(config, json.encode(_RUNTIME_CONFIG))
    recipe = {"flags": flags, "libraries": libraries, "roslyn": roslyn, "srcs": srcs}
    libraries = libraries + ((runs_on or sdk).roslyn if roslyn else [])
    beside = [ctx.actions.declare_file(directory + library.basename) for library in libraries]
    for link, library in zip(beside, libraries):
        ctx.actions.symlink(output = link, target_file = library)

    arguments = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    arguments.add_all(["-nologo", "-deterministic", "-optimize", "-nullable:enable", "-codepage:65001", "-utf8output"])

    # Roslyn's libraries may be built for an older framework than the SDK's.
    arguments.add("-nowarn:1701,1702")
    arguments.add_all(flags)
    arguments.add(assembly, format = '-out:"%s"')
    arguments.add_all(sdk.references + libraries, format_each = '-r:"%s"')
    arguments.add_all(srcs, format_each = '"%s"')
    ctx.actions.run(
        executable = sdk.dotnet,
        arguments = [sdk.csc.path, "-noconfig", arguments],
        inputs = depset(srcs + sdk.references + libraries, transitive = [sdk.compiler_files]),
        outputs = [assembly],
        env = DOTNET_ENV,
        mnemonic = "FormalCsc",
        progress_message = "Compiling C# for %{label}",
        toolchain = DOTNET,
    )
    return CsharpProgramInfo(assembly = assembly, files = depset([assembly, config] + beside), recipe = recipe)

def run_csharp(ctx, program, *, arguments, inputs, **kwargs):
    """Runs a program in a build action. The rule must request the `DOTNET` toolchain.

    Args:
        ctx: The rule's context.
        program: A `CsharpProgramInfo`.
        arguments: The program's arguments.
        inputs: A depset of the files that it reads.
        **kwargs: `outputs`, `mnemonic` and the like, for `ctx.actions.run`.
    """
    sdk = ctx.toolchains[DOTNET]
    ctx.actions.run(
        executable = sdk.dotnet,
        arguments = [program.assembly.path] + arguments,
        inputs = depset(transitive = [inputs, program.files, sdk.files]),
        env = DOTNET_ENV,
        toolchain = DOTNET,
        **kwargs
    )

def _csharp_program_impl(ctx):
    program = compile_csharp(ctx, srcs = ctx.files.srcs, roslyn = ctx.attr.roslyn, libraries = ctx.files.libraries, flags = ctx.attr.flags)
    return [DefaultInfo(files = program.files), program]

csharp_program = rule(
    implementation = _csharp_program_impl,
    doc = "One of our own C# programs. Depend on it with `cfg = \"exec\"`, and tag it `manual` so that no wildcard fetches .NET.",
    attrs = {
        "flags": attr.string_list(doc = "More flags for `csc`."),
        "libraries": attr.label_list(doc = "Assemblies that it calls.", allow_files = [".dll"]),
        "roslyn": attr.bool(doc = "Whether it calls the compiler's libraries."),
        "srcs": attr.label_list(allow_files = [".cs"], mandatory = True),
    },
    provides = [CsharpProgramInfo],
    toolchains = [DOTNET],
)
