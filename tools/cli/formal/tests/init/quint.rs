//! Directories of Quint files.

use crate::workspace::Workspace;

const MACHINE: &str = "var x: int\naction init = x' = 0\naction step = x' = x\n";

#[test]
fn a_module_with_constants_is_checked_through_its_instances() {
    let workspace = Workspace::new();
    let model = format!("module pool {{ const N: int\n{MACHINE}invariant small = x < N\nrun startTest = init }}");
    let instances = "module two { import pool(N = (2)).* from \"../pool\" }\n\
                     // module ghost { run aTest = true }\n\
                     module open { import pool.* from \"../pool\" }";
    workspace.write("specs/pool.qnt", model).write("specs/mc/sizes.qnt", instances);
    let report = workspace.init("specs", 0);
    assert_eq!(report.names(), ["mc_sizes", "mc_sizes_two_test", "mc_sizes_two_simulate", "pool"]);
    assert_eq!(report.deps("mc_sizes"), [":pool"]);
    let expected =
        "quint_test(\n    name = \"mc_sizes_two_test\",\n    main = \"two\",\n    module = \"mc/sizes.qnt\",\n";
    assert!(workspace.read("specs/BUILD.bazel").contains(expected));
}

#[cfg(unix)]
#[test]
fn what_is_imported_through_a_link_gets_a_library_by_that_path() {
    let workspace = Workspace::new();
    workspace.write("specs/a/m.qnt", "module m { import types.* from \"./link/types\" }");
    workspace.write("specs/b/types.qnt", "module types { import base.* from \"./base\" }");
    workspace.write("specs/b/base.qnt", "module base { run baseTest = true }");
    std::os::unix::fs::symlink("../b", workspace.path("specs/a/link")).unwrap();
    let report = workspace.init("specs", 0);
    assert_eq!(report.names(), ["a_m", "b_base", "b_base_test", "b_types", "a_link_base", "a_link_types"]);
    assert_eq!(report.deps("a_m"), [":a_link_types"]);
    assert_eq!(report.deps("a_link_types"), [":a_link_base"]);
}

#[test]
fn a_missing_import_is_a_problem_and_a_machine_with_no_invariant_a_note() {
    let workspace = Workspace::new();
    workspace
        .write("specs/m.qnt", format!("module m {{ import gone.* from \"./gone\"\n{MACHINE}def invariant = (true) }}"));
    let report = workspace.init("specs", 1);
    assert_eq!(report.names(), ["m"]);
    report.assert_says("error", "it imports gone.qnt, but there is no such file");
    report.assert_says("note", "module m declares no `invariant`");
}
