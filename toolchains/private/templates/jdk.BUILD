load("@rules_formal//toolchains:jdk.bzl", "jdk_toolchain")

# These files are staged for every test, so leave out what a headless JVM and javac never read.
UNUSED_LIBRARIES = [
    "attach",
    "awt_xawt",
    "dt_socket",
    "fontmanager",
    "freetype",
    "j2gss",
    "j2pcsc",
    "j2pkcs11",
    "jaas",
    "javajpeg",
    "jawt",
    "jdwp",
    "jsig",
    "jsound",
    "lcms",
    "mlib_image",
    "saproc",
    "sctp",
    "splashscreen",
]

# Each file named exists in only some JDKs.
# buildifier: disable=constant-glob
jdk_toolchain(
    name = "jdk",
    srcs = glob(
        [
            "lib/jvm/bin/**/*.dll",
            "lib/jvm/bin/server/classes.jsa",
            "lib/jvm/conf/*.properties",
            "lib/jvm/conf/security/java.security",
            "lib/jvm/conf/security/policy/unlimited/*",
            "lib/jvm/lib/**",
            "lib/jvm/release",
            "lib/libgcc_s.so.1",
            "lib/libstdc++.so.6",
            "lib/libz.so.1",
        ],
        allow_empty = True,
        exclude = [
            "lib/jvm/conf/sound.properties",
            "lib/jvm/lib/**/*.debuginfo",
            "lib/jvm/lib/*.lib",
            "lib/jvm/lib/fonts/**",
            "lib/jvm/lib/jexec",
            "lib/jvm/lib/jfr/**",
            "lib/jvm/lib/psfont*",
            "lib/jvm/lib/security/**",
            "lib/jvm/lib/server/classes_*.jsa",
            "lib/jvm/lib/src.zip",
        ] + ["lib/jvm/lib/**/lib%s.*" % name for name in UNUSED_LIBRARIES],
    ),
    java = "%{java}",
    visibility = ["//visibility:public"],
)
