filegroup(
    name = "%{name}",
    srcs = ["%{file}"],
    visibility = ["//visibility:public"],
)
