"""What a TLC toolchain gives to the rules."""

TLC = Label("//toolchains:tlc_type")

TOOL = Label("//toolchains:tla_tools_type")

def runtime_files(jdk, tlc):
    """Returns the files of a JDK and a `TlcInfo`, by the names that requests give them."""
    return {"archive": tlc.archive, "bridge": tlc.bridge, "features": tlc.features, "jar": tlc.jar, "java": jdk.java}

TlcInfo = provider(
    doc = "A TLC that is ready to run.",
    fields = {
        "archive": "File: the JVM's class data, for a fast start.",
        "bridge": "File: our Java bridge, compiled against `jar`.",
        "extensions": "dict[str, File]: further jars, compiled against `jar` and `bridge`, by the family that uses each.",
        "features": "File: what `jar` can do, as JSON.",
        "jar": "File: tla2tools.jar.",
    },
)
