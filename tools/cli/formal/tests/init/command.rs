//! Which files are read, and what is written.

use crate::workspace::{CFG, Workspace};

#[test]
fn writes_a_library_for_each_module_and_a_check_for_each_cfg() {
    let workspace = Workspace::new();
    workspace.module("specs/Pool", "EXTENDS Naturals, SequencesExt\nQ == INSTANCE Queue").write("specs/Pool.cfg", CFG);
    workspace.module("specs/Queue", "(* --algorithm queue begin skip; end algorithm *)");
    let output = workspace.formal(&["init", "specs"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "Wrote specs/BUILD.bazel, with 2 libraries and 1 check.\n");
    let expected = r#"load("@rules_formal//rules:defs.bzl", "pluscal_library", "tla_check", "tla_library")

package(default_visibility = ["//:__subpackages__"])

tla_library(
    name = "Pool",
    srcs = ["Pool.tla"],
    deps = [
        ":Queue",
        "@rules_formal//rules/lib:community_modules",
    ],
)

tla_check(
    name = "Pool_check",
    config = "Pool.cfg",
    module = "Pool.tla",
    deps = [":Pool"],
)

pluscal_library(
    name = "Queue",
    srcs = ["Queue.tla"],
)
"#;
    assert_eq!(workspace.read("specs/BUILD.bazel"), expected);
    assert_eq!(workspace.path("specs").read_dir().unwrap().count(), 4, "a draft was left behind");
    let permissions = |path| workspace.path(path).metadata().unwrap().permissions();
    assert_eq!(permissions("specs/BUILD.bazel"), permissions("specs/Pool.tla"));
}

#[test]
fn never_overwrites() {
    for name in ["BUILD", "BUILD.bazel"] {
        let workspace = Workspace::new();
        let path = format!("specs/{name}");
        workspace.module("specs/A", "").write(&path, "# mine");
        assert!(workspace.refusal("specs").contains(&format!("{path} already exists")));
        assert_eq!(workspace.read(&path), "# mine");
        assert_eq!(workspace.path("specs").read_dir().unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn does_not_write_through_a_dangling_link() {
    let workspace = Workspace::new();
    workspace.module("specs/A", "");
    std::os::unix::fs::symlink("elsewhere", workspace.path("specs/BUILD.bazel")).unwrap();
    assert!(workspace.refusal("specs").contains("already exists"));
    assert!(!workspace.path("specs/elsewhere").exists());
}

#[test]
fn refuses_what_is_not_a_directory_of_modules() {
    let workspace = Workspace::new();
    workspace.write("docs/A.cfg", CFG);
    assert!(workspace.refusal("absent").starts_with("error: cannot open absent: "));
    assert!(workspace.refusal("docs/A.cfg").contains("is not a directory"));
    assert!(workspace.refusal("docs").contains("there is no .tla or .qnt file in docs"));
    assert!(!workspace.path("docs/BUILD.bazel").exists());
}

#[test]
fn paths_are_relative_to_where_bazel_run_was_typed() {
    let workspace = Workspace::new();
    workspace.module("specs/pool/A", "");
    let output = workspace.formal(&["init", "pool"]).env("BUILD_WORKING_DIRECTORY", workspace.path("specs")).output();
    assert!(output.unwrap().status.success());
    assert!(workspace.read("specs/pool/BUILD.bazel").contains("A.tla"));
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let workspace = Workspace::new();
    workspace.module("good/A", "").module("bad/A", "EXTENDS Absent");
    for (directory, code) in [("good", 0), ("bad", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = workspace.formal(&["init", directory]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(code), &b""[..]));
    }
}

#[test]
fn leaves_out_what_is_not_part_of_the_package() {
    let workspace = Workspace::new();
    workspace.module("A", "").module("sub/B", "").module(".hidden/C", "");
    workspace.module("package/D", "").write("package/BUILD", "");
    workspace.module("repository/E", "").write("repository/MODULE.bazel", "");
    workspace.module("ignored/F", "").write(".bazelignore", "ignored\r\n");
    workspace.module("A_TTrace_1700000000", "").module("A.toolbox/Model_SnapShot_1700000000/MC", "");
    let report = workspace.init(".", 0);
    assert_eq!(report.names(), ["A", "sub_B"]);
    report.assert_says("note A_TTrace_1700000000.tla", "left out");
}

#[test]
fn encodings_change_nothing() {
    let workspace = Workspace::new();
    workspace.write("s/A.tla", b"\xef\xbb\xbf---- MODULE A ----\r\n\\* caf\xe9\r\nEXTENDS Naturals,\r\n  B\r\n====");
    workspace.module("s/B", "").write("s/A.cfg", "\u{feff}SPECIFICATION Spec\r\n");
    let report = workspace.init("s", 0);
    assert_eq!(report.deps("A"), [":B"]);
    assert_eq!(report.target("A_check")["config"], "A.cfg");
}

#[test]
fn only_an_algorithm_without_a_translation_is_translated_in_the_build() {
    let workspace = Workspace::new();
    let marked = |between| {
        format!("(* --algorithm a begin skip; end algorithm *)\n\\* BEGIN TRANSLATION\n{between}\n\\* END TRANSLATION")
    };
    workspace.module("s/Empty", &marked("")).module("s/Done", &marked("VARIABLE pc"));
    let report = workspace.init("s", 0);
    assert_eq!(report.target("Empty")["rule"], "pluscal_library");
    assert_eq!(report.target("Done")["rule"], "tla_library");
}

#[test]
fn broken_files_keep_their_targets_and_are_reported() {
    let workspace = Workspace::new();
    workspace.write("s/Open.tla", "\n---- MODULE Open ----\n").write("s/Open.cfg", "INIT Init\nNEXT 1 + 2\n");
    workspace.write("s/Copy.tla", "---- MODULE Original ----\n====\n");
    let report = workspace.init("s", 1);
    assert_eq!(report.names(), ["Copy", "Open", "Open_check"]);
    report.assert_says("error s/Open.tla:2:1", "never ends");
    report.assert_says("error s/Open.cfg:2:", "expected");
    report.assert_says("error s/Copy.tla:1:13", "Original.tla");
}

#[cfg(unix)]
#[test]
fn awkward_names_make_valid_and_distinct_targets() {
    let workspace = Workspace::new();
    workspace.module("s/all", "Spec == TRUE").module("s/a b/M", "").module("s/a_b/M", "").module("s/-é/N", "");
    workspace.write("s/@\"big\" one.cfg", CFG).write("s/at 10:30.cfg", CFG);
    let report = workspace.init("s", 1);
    assert_eq!(report.names(), ["__N", "a_b_M", "a_b_M_2", "all_2", "__big__one_check"]);
    assert!(workspace.read("s/BUILD.bazel").contains(r#"config = ":@\"big\" one.cfg","#));
    report.assert_says("error", "\"s/at 10:30.cfg\" is left out");
}
